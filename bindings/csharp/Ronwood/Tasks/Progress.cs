using static Ronwood.Native.NativeMethods;

namespace Ronwood
{
    /// <summary>What a lasting task or an ability answers. A change to an input wakes one that sleeps or is parked.</summary>
    public readonly struct Progress
    {
        private readonly int answer;
        private readonly double seconds;

        private Progress(int answer, double seconds = 0) => (this.answer, this.seconds) = (answer, seconds);

        /// <summary>The run has ended badly.</summary>
        public static Progress Failure => new(RW_FAILURE);

        /// <summary>The run has ended well.</summary>
        public static Progress Success => new(RW_SUCCESS);

        /// <summary>Call again on the next tick.</summary>
        public static Progress Running => new(RW_RUNNING);

        /// <summary>Do not call again: the game will finish or wake the ticket.</summary>
        public static Progress Park => new(RW_PARK);

        /// <summary>Call again after so much game time.</summary>
        public static Progress Sleep(double seconds) => new(RW_SLEEP, seconds);

        internal int Answer(out double sleep)
        {
            sleep = seconds;
            return answer;
        }
    }
}
