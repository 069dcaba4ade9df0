import js from "@eslint/js";
import hooks from "eslint-plugin-react-hooks";
import { defineConfig, globalIgnores } from "eslint/config";
import ts from "typescript-eslint";

const NO_MARKUP = {
  selector: "JSXAttribute[name.name='dangerouslySetInnerHTML']",
  message: "Players' text stays text.",
};

export default defineConfig(
  globalIgnores(["**/dist", "sdk/gen", "test-results"]),
  js.configs.recommended,
  ts.configs.strictTypeChecked,
  {
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      // The compiler checks names, in JavaScript too.
      "no-undef": "off",
      // French has a no-break space before some punctuation.
      "no-irregular-whitespace": ["error", { skipTemplates: true }],
      "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }],
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
    },
  },
  {
    files: ["client/src/**", "console/src/**"],
    plugins: { "react-hooks": { rules: hooks.rules } },
    rules: {
      "react-hooks/rules-of-hooks": "error",
      "react-hooks/exhaustive-deps": "error",
      "no-restricted-syntax": ["error", NO_MARKUP],
    },
  },
  {
    files: ["client/src/**"],
    rules: {
      "no-restricted-imports": [
        "error",
        { patterns: [{ group: ["@connectrpc/*", "@bufbuild/*"], message: "Use the SDK." }] },
      ],
      "no-restricted-syntax": [
        "error",
        NO_MARKUP,
        {
          selector: [
            "JSXText[value=/[a-z]{2}/i]",
            "JSXAttribute[name.name=/^(aria-label|label|placeholder|text|title)$/] > Literal",
          ].join(),
          message: "Put it in the catalogue, in client/src/text.",
        },
      ],
    },
  },
);
