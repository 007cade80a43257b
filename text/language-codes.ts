/** The code that pages in a language are stored with. The detector, and most searchers, call written Norwegian "no". */
export const primaryLanguage = (tag: string): string => tag.toLowerCase().split(/[-_]/)[0].replace(/^nb$/, "no");
