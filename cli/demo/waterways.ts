import type { Article } from "./article.js";

export const WATERWAYS: Article[] = [
  {
    path: "/millrace-weir",
    title: "Millrace Weir",
    text: `Millrace Weir holds back the upper river and once drove the town's flour mill. It is forty metres of stone, with two sluice gates and a fish pass.
      Boats go round by [the lock](/lock). Canoes must be [carried past](/canoeing). The best view is from [the footbridge](/footbridge).`,
  },
  {
    path: "/lock",
    title: "Using the town lock",
    text: `The lock lifts boats two metres past [Millrace Weir](/millrace-weir). It is open from dawn to dusk, and you work it yourself.
      # Going up
      Close the bottom gates behind you, then open the top paddles slowly. Keep a rope ashore at each end.
      # Going down
      Stay well forward of the ledge under the top gates, or it will catch your stern.`,
  },
  {
    path: "/footbridge",
    title: "The iron footbridge",
    text: `The footbridge joins the market square to [the towpath](/towpath), just below [Millrace Weir](/millrace-weir). It has ramps at both ends.
      The marks on its north pier show the height of past floods.`,
  },
  {
    path: "/towpath",
    title: "Walking and cycling the towpath",
    text: `The towpath runs for eighteen level kilometres from [the footbridge](/footbridge) to [the ferry](/ferry). Cyclists give way to walkers.
      The stretch through [the water meadows](/meadows) is muddy until May.`,
  },
  {
    path: "/ferry",
    title: "Ferry times and fares",
    text: `The cable ferry crosses every half hour from seven in the morning until eight at night. Walkers and bicycles go free.
      It stops when [the river level](/levels) passes the red mark.`,
  },
  {
    path: "/canoeing",
    title: "Canoeing for beginners",
    text: `Start on the slow water above the town. Wear a buoyancy aid, check [the river level](/levels) and tell someone when you will be back.
      Land at the yellow sign and carry your canoe past [Millrace Weir](/millrace-weir). Never try to paddle over it.`,
  },
  {
    path: "/swimming",
    title: "Where to swim safely",
    text: `The gravel beach by [the water meadows](/meadows) shelves gently and is tested every week in summer.
      Go in slowly, because cold water makes you gasp. Stay out for two days after heavy rain.`,
  },
  {
    path: "/fishing",
    title: "Fishing permits and seasons",
    text: `Anyone over sixteen needs a permit, sold by the day or the year at [the lock](/lock). The trout season runs from April to September.
      Salmon and eels must be put back. Fishing is not allowed near the fish pass.`,
  },
  {
    path: "/levels",
    title: "River levels and what they mean",
    text: `Coloured boards at [the lock](/lock) show the state of the river. Green is normal, amber means a strong stream, and red closes the river to boats.
      Above red, follow [the flood advice](/flood-advice).`,
  },
  {
    path: "/flood-advice",
    title: "What to do in a flood",
    text: `Move people, pets and medicines upstairs, and turn off the gas and electricity. Never walk or drive through moving water.
      # Sandbags
      Sandbags are free from the yard behind [the lock](/lock). Lay them like bricks, over a plastic sheet.
      # Afterwards
      Photograph the damage before you clean, and have the wiring checked before you switch it on.`,
  },
  {
    path: "/meadows",
    title: "The water meadows",
    text: `The meadows are flooded on purpose each winter, which spares the town and brings an early crop of hay.
      A hide beside [the towpath](/towpath) looks over the pools. Come at dusk for herons and, with luck, an otter.`,
  },
];
