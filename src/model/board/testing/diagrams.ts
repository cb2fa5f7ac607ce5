import type { BoardOp } from "../ops.ts";

const PARTS = {
  Clients: { web: "Web app", mobile: "Mobile app", partner: "Partner API clients" },
  Edge: { cdn: "CDN", gateway: "API gateway", auth: "Auth service" },
  Services: { orders: "Orders", payments: "Payments", stock: "Inventory", notify: "Notifications" },
  Data: { db: "Postgres", cache: "Redis", bus: "Event bus" },
  Outside: { bank: "Card processor", mail: "Mail provider", carrier: "Carrier" },
};

const LINKS = `web>cdn:assets web>gateway:HTTPS mobile>gateway:HTTPS partner>gateway:REST gateway>auth:verify_token
  auth>cache:sessions gateway>orders gateway>stock orders>payments:charge payments>orders:result orders>stock:reserve
  orders>db payments>db stock>db stock>cache orders>bus:order_placed bus>notify:subscribe payments>bank:authorize
  bank>gateway:webhook notify>mail notify>mobile:push stock>carrier:book_pickup payments>payments:retry`;

/** Sixteen parts of a shop in five frames, as an agent would send them. */
export const architectureMap = (): BoardOp[] => [
  ...Object.values(PARTS)
    .flatMap((parts) => Object.entries(parts))
    .map(([id, name]): BoardOp => ({ op: "add", id, text: `**${name}**\n\nWhat this part is for.` })),
  ...Object.entries(PARTS).map(
    ([label, parts]): BoardOp => ({ op: "frame", id: label, label, cards: Object.keys(parts) }),
  ),
  ...LINKS.split(/\s+/).map((link): BoardOp => {
    const [from = "", to = "", label] = link.split(/[>:]/);
    return { op: "connect", id: `${from}-${to}`, from, to, label: label?.replace("_", " ") };
  }),
];

const TEXTS = [
  "Step",
  "Check the order",
  "**Service**\n\nTakes a request and answers it.",
  "- one\n- two\n- three\n- four",
];
const LABELS = ["yes", "no", "reads", "on failure", "publishes the event", "asks again after a pause of some seconds"];

/** A flow for an even seed and a map of frames for an odd one: 6 to 40 like cards, with loops and edges both ways. */
export function diagram(seed: number): BoardOp[] {
  let state = seed * 7919 + 1;
  const roll = (sides: number) => {
    state = (state * 48_271) % 2_147_483_647;
    return state % sides;
  };
  const ids = Array.from({ length: seed < 2 ? 40 : 6 + roll(35) }, (_, at) => `c${at}`);
  const isMap = seed % 2 === 1;
  const links = ids.slice(1).map((_, at) => [isMap ? roll(at + 1) : Math.max(0, at - roll(3)), at + 1]);
  for (let more = ids.length / 4; more > 0; more--) links.push([roll(ids.length), roll(ids.length)]);
  const [first, second] = [links[roll(links.length)] ?? [], roll(ids.length)];
  links.push(first.toReversed(), [second, second]);
  const size = 3 + roll(5);
  const groups = isMap ? [...Map.groupBy(ids, (_, at) => Math.floor(at / size)).values()] : [];
  return [
    ...ids.map((id): BoardOp => ({ op: "add", id, text: TEXTS[roll(TEXTS.length)] })),
    ...groups.map((cards, at): BoardOp => ({ op: "frame", id: `f${at}`, label: `Part ${at} of it`, cards })),
    ...links.map(
      ([from, to], at): BoardOp => ({
        op: "connect",
        id: `e${at}`,
        from: `c${from}`,
        to: `c${to}`,
        label: LABELS[roll(12)],
      }),
    ),
  ];
}
