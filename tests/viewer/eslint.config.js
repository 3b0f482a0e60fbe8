// Paths are from the repository's root, where .ci/viewer runs ESLint.

import js from "@eslint/js";
import globals from "globals";

const MARKUP = ["innerHTML", "outerHTML", "insertAdjacentHTML", "setHTMLUnsafe", "createContextualFragment", "srcdoc"];

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "no-eval": "error", "prefer-const": ["error", { destructuring: "all" }] } },
  {
    files: ["crates/tools/src/{view,studio}/page/**/*.js"],
    languageOptions: { globals: globals.browser },
    rules: {
      "no-restricted-properties": ["error", ...MARKUP.map((property) => ({ property, message: "Users' text must stay text." }))],
    },
  },
  {
    files: ["crates/tools/src/view/page/*.js"],
    rules: {
      // The command joins the files by dropping `import` lines and the word `export`.
      "no-restricted-syntax": [
        "error",
        "ExportDefaultDeclaration",
        "ExportSpecifier",
        "ImportDefaultSpecifier",
        "ImportNamespaceSpecifier",
        "ImportExpression",
      ],
    },
  },
  { files: ["tests/viewer/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
