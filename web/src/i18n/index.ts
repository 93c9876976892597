import { language, useLanguage, type Language } from "../app/preferences";
import { en, type Text } from "./en";

const texts: Partial<Record<Language, Text>> = { en };

/** The words of the page, in the user's language. */
export function useText(): Text {
  return texts[useLanguage()] ?? en;
}

/** Fetches the words of a language. Only English comes with the first load. */
export async function loadText(wanted = language.get()) {
  texts[wanted] ??= (await import("./zh")).zh;
}

export async function chooseLanguage(wanted: Language) {
  await loadText(wanted);
  language.set(wanted);
}
