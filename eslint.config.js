import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target", "fuzz"] },
  js.configs.recommended,
  { files: ["src/**"], languageOptions: { globals: globals.browser } },
  { files: ["**/*.jslib"], languageOptions: { ecmaVersion: 5, sourceType: "script" } },
  { files: ["tests/**", "benches/**"], languageOptions: { globals: { ...globals.node, Bun: "readonly" } } },
];
