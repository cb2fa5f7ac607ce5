export const COMPOSER_ID = "drawer-composer";

export const focusComposer = (): void => document.getElementById(COMPOSER_ID)?.focus();
