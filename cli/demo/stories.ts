export const PAPERS = ["The Valley Wire", "Towpath Times", "Upstream Daily", "The Market Square Post"];

export interface DemoStory {
  /** An index into PAPERS. */
  paper: number;
  title: string;
  text: string;
}

export const EARLIER: (DemoStory & { hoursAgo: number })[] = [
  {
    hoursAgo: 2,
    paper: 0,
    title: "Snow is melting fast in the hills",
    text: "A warm night has stripped the tops, and streams are running brown. Boaters are asked to check their moorings.",
  },
  {
    hoursAgo: 5,
    paper: 1,
    title: "Volunteers plant a thousand willows",
    text: "The cuttings should hold a crumbling bank below the water meadows within three summers.",
  },
  {
    hoursAgo: 9,
    paper: 2,
    title: "Otter cubs filmed at dawn",
    text: "A camera on the upper reach caught a mother teaching two cubs to dive.",
  },
  {
    hoursAgo: 30,
    paper: 3,
    title: "Ferry gets a new cable",
    text: "Crossings stopped for one morning while the old steel rope was wound in.",
  },
  {
    hoursAgo: 80,
    paper: 0,
    title: "Salmon count is the best in ten years",
    text: "The counter in the fish pass recorded twice as many fish as last autumn.",
  },
];

const BREACH = {
  title: "Millrace Weir gives way in the spring flood",
  text: "A ten-metre stretch of the weir collapsed minutes ago under the weight of the thaw. Nobody is hurt, and people are told to keep off the banks.",
};

/** In the order in which they break. One paper reprints another's, which shows how copies fold. */
export const BREAKING: DemoStory[] = [
  { paper: 0, ...BREACH },
  {
    paper: 1,
    title: "Towpath and footbridge closed after weir breach",
    text: "Barriers are going up from the market square to the meadows while engineers inspect the piers.",
  },
  {
    paper: 2,
    title: "Boats aground as the river drains through the broken weir",
    text: "The level above the town has dropped by a metre. Owners should slacken their ropes at once.",
  },
  { paper: 3, title: "Flood breaks Millrace Weir", text: `${BREACH.text} More follows.` },
  {
    paper: 3,
    title: "Stone is on its way to plug the weir",
    text: "Lorries from the quarry will work through the night, and the gap should be closed within three days.",
  },
];
