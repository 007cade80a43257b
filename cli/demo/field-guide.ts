import type { Article } from "./article.js";

export const FIELD_GUIDE: Article[] = [
  {
    path: "/freshet",
    title: "What is a freshet?",
    text: `A freshet is the sudden rise of a river after heavy rain or a thaw. In cold countries the spring freshet is the highest water of the year.
      # Why it comes in spring
      A winter's snow can melt in two weeks. The ground below is still frozen, so the water runs straight off the [catchment](/catchment).
      # What it does for a river
      Fast water washes silt out of the gravel where [salmon](/salmon) spawn, and spreads it over the [floodplain](/floodplain).`,
  },
  {
    path: "/catchment",
    title: "Catchments and watersheds",
    text: `A catchment is all the land that drains into one river. The ridge between two catchments is a watershed.
      Steep, bare or paved land sheds rain within hours. Woods and [peat bogs](/peat) hold it for days, which lowers the peak of a [flood](/floods).`,
  },
  {
    path: "/floods",
    title: "How rivers flood",
    text: `A river floods when more water arrives than its channel can carry. Long rain on wet ground is the usual cause, and a [freshet](/freshet) or an [ice jam](/ice) can do the same.
      # The hundred-year flood
      The name means a one in a hundred chance in any year. Two such floods can come in one decade.
      # Flash floods
      A thunderstorm over a narrow valley can raise a stream by metres in minutes, far from where the rain fell.`,
  },
  {
    path: "/floodplain",
    title: "Floodplains",
    text: `A floodplain is the flat land that a river builds from its own silt. Left open, it stores water during a [flood](/floods) and lets it go slowly.
      Old channels cross it as [oxbow lakes](/meanders), and [willow and alder](/trees) grow where the ground stays wet.`,
  },
  {
    path: "/meanders",
    title: "Meanders and oxbow lakes",
    text: `Water runs fastest on the outside of a bend and cuts the bank there, while sand settles on the inside. So every bend grows.
      When the neck of a loop is cut through, the loop is left behind as an oxbow lake. [Kingfishers](/kingfisher) nest in the steep outer banks.`,
  },
  {
    path: "/weirs",
    title: "Weirs and how they work",
    text: `A weir is a low wall across a river that raises the level upstream and lets the water pour over its crest. Weirs were built to drive mills, to keep a depth for boats and to [measure the flow](/gauges).
      # Why a weir is dangerous
      Below the crest the water rolls back on itself and can hold a swimmer or a boat.
      # Fish passes
      A flight of small pools beside the weir lets [salmon](/salmon) and [eels](/eel) climb past.`,
  },
  {
    path: "/gauges",
    title: "Measuring a river's flow",
    text: `A gauge records the height of the water, called the stage. A rating curve turns the stage into discharge, in cubic metres a second.
      The curve is most exact at a [weir](/weirs), whose shape never changes. A chart of discharge over time is a hydrograph.`,
  },
  {
    path: "/ice",
    title: "River ice and ice jams",
    text: `Fast water freezes as a slush of tiny crystals called frazil. Slow water grows a solid sheet from the banks.
      When the sheet breaks up in a thaw, the slabs can pile against a bridge. Such an ice jam dams the river and may cause a [flood](/floods) within the hour.`,
  },
  {
    path: "/peat",
    title: "Peat bogs",
    text: `Peat is moss that has not rotted because it lies in sour, airless water. It deepens by about a millimetre a year.
      A healthy bog stores carbon and stains its streams the colour of tea. Blocking old drains makes a dried bog wet again.`,
  },
  {
    path: "/estuary",
    title: "Estuaries and tides",
    text: `In an estuary the river meets the tide. Salt water is heavier, and slides upstream under the fresh as a wedge.
      The mud feeds worms and the wading birds that hunt them. Young [salmon](/salmon) wait here while their bodies adjust to the sea.`,
  },
  {
    path: "/otter",
    title: "The otter",
    text: `The otter is a weasel that lives by swimming. It has webbed feet, a thick tail and fur so dense that its skin stays dry.
      # How otters fish
      An otter hunts by sight in clear water and with its whiskers in the dark. It likes slow prey best, above all [eels](/eel).
      # Signs to look for
      Otters rest by day in a holt among [tree roots](/trees). Look for five-toed prints in the mud under bridges.`,
  },
  {
    path: "/beaver",
    title: "The beaver",
    text: `Beavers dam small streams with sticks and mud, so that the door of their lodge stays under water. They eat bark and plants, never fish.
      Their ponds slow a [flood](/floods), trap silt and make room for frogs, [dragonflies](/dragonfly) and [otters](/otter).`,
  },
  {
    path: "/salmon",
    title: "The life of a salmon",
    text: `Salmon hatch in clean gravel, grow for a few years in the river and then go to sea. They find their own stream again by its smell.
      # The autumn run
      Returning fish wait in the [estuary](/estuary) for rain, then leap falls and [weirs](/weirs) on their way up. The female digs a nest, called a redd, with her tail.`,
  },
  {
    path: "/eel",
    title: "The eel",
    text: `Eels live the other way round from [salmon](/salmon): they hatch far out in the ocean and grow up in rivers. The young arrive as clear glass eels.
      After ten years or more they turn silver and leave on a dark autumn night. They can cross wet grass to get round an obstacle.`,
  },
  {
    path: "/kingfisher",
    title: "The kingfisher",
    text: `Most people see a kingfisher as a blue streak low over the water. It dives from a perch for minnows and swallows them head first.
      A pair digs a tunnel in a steep bank and may raise three broods in a summer. A winter of [ice](/ice) kills many.`,
  },
  {
    path: "/heron",
    title: "The grey heron",
    text: `A heron stands still in the shallows until a fish or a frog comes within reach. It flies with its neck folded and its legs trailing.
      Herons nest together in tall [trees](/trees), and begin as early as February.`,
  },
  {
    path: "/dragonfly",
    title: "Dragonflies and mayflies",
    text: `Both spend most of their lives under water as nymphs. A dragonfly then hunts on the wing for weeks, while an adult mayfly cannot eat and lasts a day or two.
      Mayfly nymphs need plenty of oxygen, so counting them is a simple test of water quality.`,
  },
  {
    path: "/trees",
    title: "Willow and alder",
    text: `Few trees can stand with their roots in water. Willow sprouts from any twig that the river strands, and alder makes its own fertiliser with the help of bacteria.
      Their roots hold the bank together, and their shade keeps the water cool enough for trout and [salmon](/salmon).`,
  },
  {
    path: "/de/fischotter",
    title: "Der Fischotter",
    language: "de",
    text: `Der Fischotter lebt an sauberen Flüssen und Seen. Er jagt meist in der Nacht und spürt Fische mit seinen Tasthaaren auf.
      Sein Bau liegt zwischen den Wurzeln alter Bäume am Ufer. [Auf Englisch lesen](/otter).`,
  },
  {
    path: "/fr/crues",
    title: "Les crues de printemps",
    language: "fr",
    text: `Au printemps, la neige fond et les rivières débordent. Le sol encore gelé ne retient pas l'eau, qui descend très vite dans la vallée.
      La crue nettoie le gravier et dépose du limon sur les prés. [Lire en anglais](/freshet).`,
  },
];
