// Date.parse and the date libraries read a time with no zone in the machine's own, and guess at 01/02/2024.

/** Hours east of UTC. Names that several zones share, such as IST, are left out unless RFC 822 defines them. */
const ZONES = new Map(
  Object.entries({
    "z ut utc gmt wet": 0,
    "cet met mez bst west wat": 1,
    "cest mest mesz eet sast cat": 2,
    "eest msk eat": 3,
    pkt: 5,
    "ict wib": 7,
    "hkt sgt awst pht": 8,
    "jst kst": 9,
    acst: 9.5,
    aest: 10,
    acdt: 10.5,
    aedt: 11,
    nzst: 12,
    nzdt: 13,
    ndt: -2.5,
    "adt brt art": -3,
    nst: -3.5,
    "edt ast": -4,
    "est et cdt": -5,
    "cst ct mdt": -6,
    "mst mt pdt": -7,
    "pst pt akdt": -8,
    akst: -9,
    hst: -10,
  }).flatMap(([names, hours]) => names.split(" ").map((name) => [name, hours] as const)),
);

const MONTH_LANGUAGES = "en de fr es it pt nl sv da nb pl ru uk tr id ro".split(" ");
let monthNumbers: Map<string, number> | undefined;

function monthNamed(name: string): number | undefined {
  const english = "jan feb mar apr may jun jul aug sep oct nov dec".split(" ").indexOf(name);
  if (english >= 0) return english + 1;
  monthNumbers ??= new Map(
    MONTH_LANGUAGES.toReversed().flatMap((language) =>
      (["long", "short"] as const).flatMap((month) => {
        const format = new Intl.DateTimeFormat(language, { day: "numeric", month, timeZone: "UTC" });
        return Array.from({ length: 12 }, (_, at) => {
          const part = format.formatToParts(Date.UTC(2001, at)).find(({ type }) => type === "month");
          return [part?.value.toLowerCase().replace(".", "") ?? "", at + 1] as const;
        });
      }),
    ),
  ).set("sept", 9);
  return monthNumbers.get(name);
}

type Day = [year: number, month: number, day: number];

const fullYear = (year: string): number => Number(year) + (year.length > 2 ? 0 : Number(year) < 70 ? 2000 : 1900);

function numericDay(text: string): Day | undefined {
  const yearFirst =
    /^(\d{4})(?:[-/.年년] ?(\d\d?)(?:[-/.月월] ?(\d\d?)[日일.]?)?)?$/.exec(text) ?? /^(\d{4})(\d\d)(\d\d)$/.exec(text);
  if (yearFirst) return [Number(yearFirst[1]), Number(yearFirst[2] ?? 1), Number(yearFirst[3] ?? 1)];
  const yearLast = /^(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4})$/.exec(text);
  if (!yearLast) return undefined;
  const [first, second, year] = [yearLast[1], yearLast[3], yearLast[4]].map(Number);
  if (second > 12) return [year, first, second];
  // Only countries that put the day first write dates with dots.
  return first > 12 || first === second || yearLast[2] === "." ? [year, second, first] : undefined;
}

function wordedDay(text: string): Day | undefined {
  const words = text.replace(/(?<=\d)(?:st|nd|rd|th|er)\b|\b(?:of|de|del)\b|г\.?$/g, " ").match(/\p{L}+|\d+/gu) ?? [];
  const numbers = words.filter((word) => /\d/.test(word));
  const names = words.filter((word) => !/\d/.test(word));
  // Any word before the month is the day of the week.
  const month = names.length > 0 && names.length <= 3 ? monthNamed(names[names.length - 1]) : undefined;
  if (!month) return undefined;
  if (numbers.length === 1 && numbers[0].length === 4) return [Number(numbers[0]), month, 1];
  if (numbers.length !== 2) return undefined;
  const [day, year] = numbers[0].length === 4 ? numbers.toReversed() : numbers;
  return year.length === 2 || year.length === 4 ? [fullYear(year), month, Number(day)] : undefined;
}

function offsetMinutes(zone: string): number | undefined {
  if (zone === "") return 0;
  const offset = /^(?:gmt|utc?)? ?([+-])(\d\d?)(?::?([0-5]\d))?(?: [a-z]{1,5})?$/.exec(zone);
  if (!offset) {
    const hours = ZONES.get(zone.replace(/^etc\//, ""));
    return hours === undefined ? undefined : hours * 60;
  }
  const minutes = Number(offset[2]) * 60 + Number(offset[3] ?? 0);
  return minutes > 14 * 60 ? undefined : offset[1] === "-" ? -minutes : minutes;
}

const CLOCK =
  /(?:(?<=\d)t|\s+(?:(?:at|um|à|-)\s)?)(\d\d?)(?::(\d\d)(?::(\d\d)(?:[.,](\d+))?)?|(?= ?[ap]\.?m\b)) ?(?:([ap])\.?m\b\.?)?/;

function clockMs(clock: RegExpExecArray): number | undefined {
  const [hour, minute, second] = clock.slice(1, 4).map((part) => Number(part ?? 0));
  const half = clock[5];
  if (hour > (half ? 12 : 24) || minute > 59 || second > 60 || (hour === 24 && minute + second > 0)) return undefined;
  const hours = half ? (hour % 12) + (half === "p" ? 12 : 0) : hour;
  return ((hours * 60 + minute) * 60 + second) * 1000 + Number((clock[4] ?? "").padEnd(3, "0").slice(0, 3));
}

/**
 * Milliseconds since 1970 for a date in any usual spelling. A time with no zone is taken as UTC. Undefined for what
 * is no date, or could be either of two, such as 01/02/2024.
 */
export function parseDate(spelling: string): number | undefined {
  if (spelling.length > 200) return undefined;
  const text = spelling
    .toLowerCase()
    .replace(/\(.*\)|\[.*\]/g, "")
    .replace(/\s+/g, " ")
    .trim()
    .replace(/ uhr\b/, "")
    .replace(/(?<= \d\d?) ?h ?(?=\d\d\b)/, ":")
    .replace(/^(\d{8})t?(\d\d)(\d\d)(\d\d)?(?!\d)/, (_, day, h, m, s = "00") => `${day} ${h}:${m}:${s}`)
    // The C library's spelling has the year last.
    .replace(/^(\D+ \d\d?) (\d\d:\d\d\S*(?: \S+)?) (\d{4})$/, "$1 $3 $2");
  const clock = CLOCK.exec(text);
  const dayText = (clock ? text.slice(0, clock.index) : text).replace(/,$|(?<=\d)z$| (?:gmt|utc)$/, "");
  const time = clock ? clockMs(clock) : 0;
  const offset = clock ? offsetMinutes(text.slice(clock.index + clock[0].length).trim()) : 0;
  const found = numericDay(dayText.replace(/^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? /, "")) ?? wordedDay(dayText);
  if (!found || time === undefined || offset === undefined) return undefined;
  const [year, month, day] = found;
  const midnight = new Date(0);
  midnight.setUTCFullYear(year, month - 1, day);
  if (midnight.getUTCMonth() !== month - 1 || midnight.getUTCDate() !== day) return undefined;
  return midnight.getTime() + time - offset * 60_000;
}
