// The lint rules: type-aware ones for the page, and plain ones for its tests.
import js from "@eslint/js";
import ts from "typescript-eslint";

const MARKUP = "/^(innerHTML|outerHTML|insertAdjacentHTML|dangerouslySetInnerHTML)$/";

export default [
  js.configs.recommended,
  ...ts.config({
    files: ["src/**/*.{ts,tsx}"],
    extends: ts.configs.recommendedTypeChecked,
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      "no-restricted-syntax": [
        "error",
        { selector: `[name=${MARKUP}]`, message: "Data is shown as text, never as markup." },
      ],
    },
  }),
  {
    files: ["test/**/*.js"],
    languageOptions: {
      globals: { Buffer: false, fetch: false, URL: false, process: false, window: false },
    },
  },
];
