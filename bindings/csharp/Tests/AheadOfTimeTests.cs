using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;

namespace Ronwood.Tests
{
    /// <summary>The rules that IL2CPP sets for what crosses to native code, checked on the assembly.</summary>
    internal static class AheadOfTimeTests
    {
        private const BindingFlags Any = BindingFlags.Public | BindingFlags.NonPublic;

        private static readonly Type[] Types = typeof(Runtime).Assembly.GetTypes();

        public static void EveryCallbackIsStaticAndMarked()
        {
            Delegate[] callbacks = Types.SelectMany(type => type.GetFields(Any | BindingFlags.Static | BindingFlags.Instance))
                .Where(field => IsCallback(field.FieldType))
                .Select(field => (Delegate)field.GetValue(null)!)
                .ToArray();
            Check.True(callbacks.Length > 20);
            Check.Joined("", callbacks.Where(callback => !IsStaticAndMarked(callback)).Select(callback => callback.Method.Name));
            Check.True(!IsStaticAndMarked(new Action(EveryCallbackIsStaticAndMarked)));
        }

        public static void NothingThatCrossesNeedsConverting()
        {
            IEnumerable<MethodInfo> imports = Types.SelectMany(type => type.GetMethods(Any | BindingFlags.Static))
                .Where(method => method.Attributes.HasFlag(MethodAttributes.PinvokeImpl));
            MethodInfo[] all = imports.Concat(Types.Where(IsCallback).Select(type => type.GetMethod("Invoke")!)).ToArray();
            Check.True(all.Length > 60);
            Check.Joined("", all.Where(method => !method.GetParameters().Append(method.ReturnParameter)
                .All(parameter => IsBlittable(parameter.ParameterType))));
            Check.True(!IsBlittable(typeof((int, bool))) && !IsBlittable(typeof(string)));
        }

        private static bool IsCallback(Type type) => type.IsDefined(typeof(UnmanagedFunctionPointerAttribute));

        private static bool IsStaticAndMarked(Delegate callback) => callback.Method.IsStatic && callback.Method.CustomAttributes.Any(mark =>
            mark.AttributeType.FullName == "AOT.MonoPInvokeCallbackAttribute" && callback.GetType().Equals(mark.ConstructorArguments[0].Value));

        private static bool IsBlittable(Type type) => type.IsPrimitive
            ? type != typeof(bool) && type != typeof(char)
            : type.IsPointer || (type.IsValueType && type.GetFields(Any | BindingFlags.Instance).All(field => IsBlittable(field.FieldType)));
    }
}
