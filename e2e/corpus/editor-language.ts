import { languages } from "../../src/web/page/editor/language.ts";

export { pageLanguage } from "../../src/web/page/editor/language.ts";

// Vite's runner closes once this module has run, so what the editor would load later must load now.
await languages.load();
