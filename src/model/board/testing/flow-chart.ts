import type { BoardOp } from "../ops.ts";

const STEPS = {
  visit: "Customer opens the cart",
  signedIn: "Signed in?",
  signIn: "Sign in or continue as a guest",
  address: "Enter the delivery address",
  validAddress: "Is the address valid?",
  fixAddress: "Suggest a corrected address",
  shipping: "Choose a shipping method",
  coupon: "Apply a coupon",
  total: "Work out tax and total",
  method: "Which way to pay?",
  card: "Card, with 3-D Secure",
  wallet: "Wallet",
  invoice: "Invoice, for approved firms",
  authorize: "Authorize the payment",
  paid: "Payment accepted?",
  retry: "Show the reason and offer a retry",
  fraud: "Score the order for fraud",
  review: "Manual review",
  cancel: "Cancel and refund",
  reserve: "Reserve the stock",
  inStock: "All in stock?",
  backorder: "Place a back order",
  confirm: "Email the confirmation",
  pick: "Pick and pack",
  label: "Print the label",
  ship: "Hand over to the carrier",
  track: "Send the tracking link",
  delivered: "Delivered?",
  claim: "Open a claim with the carrier",
  done: "Ask for a review",
};

const ARROWS = `visit>signedIn signedIn>signIn:no signedIn>address:yes signIn>address address>validAddress
  validAddress>fixAddress:no fixAddress>address validAddress>shipping:yes shipping>coupon coupon>total total>method
  method>card method>wallet method>invoice card>authorize wallet>authorize invoice>authorize authorize>paid paid>retry:no
  retry>method paid>fraud:yes fraud>review:risky fraud>reserve:clear review>cancel:rejected review>reserve:approved
  reserve>inStock inStock>backorder:no inStock>confirm:yes backorder>confirm confirm>pick pick>label label>ship
  ship>track track>delivered delivered>claim:no delivered>done:yes`;

export const FLOW_IDS = Object.keys(STEPS);

/** Thirty steps of a checkout with branches and loops, as an agent would send them: no coordinates and no sizes. */
export const flowChart = (): BoardOp[] => [
  ...Object.entries(STEPS).map(([id, text]): BoardOp => ({ op: "add", id, text })),
  ...ARROWS.split(/\s+/).map((arrow): BoardOp => {
    const [from = "", to = "", label] = arrow.split(/[>:]/);
    return { op: "connect", from, to, label };
  }),
];

export const flowStages = (): BoardOp[] => [
  { op: "frame", id: "checkout", label: "Checkout", cards: FLOW_IDS.slice(0, 9) },
  { op: "frame", id: "payment", label: "Payment", cards: FLOW_IDS.slice(9, 19) },
  { op: "frame", id: "delivery", label: "Delivery", cards: FLOW_IDS.slice(19) },
];
