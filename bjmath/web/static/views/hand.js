// The Hand view: each action's EV and chances, beside the dealer's totals.

import { Answer } from "../answer.js";
import { byId, el, fillPad, show } from "../dom.js";
import { capital, percent } from "../format.js";
import { actionsPanel, adviceOn, bar, bestOf, notes, panel, table } from "../panels.js";
import * as state from "../state.js";

const playing = new Answer("hand", drawHand, byId("hand-answer"));
export const answers = [playing];
let dealerShowsTwo = false;

// "7" is a total, but "7 ", which a first tap leaves, is a card with more to come.
const isOneCard = (text) => /^(\S |[atjqk])$/i.test(text);
const withCard = (text, card) => (text.trim() ? `${text.trim()} ${card}` : `${card} `);

export function enterCard(card, { from, replaces }) {
  const name = byId("up-pad").contains(from) ? "up" : "cards";
  const held = state.get(name);
  if (replaces) state.set({ [name]: held.replace(/A( ?)$/, `${card}$1`) });
  else if (name === "cards") state.set({ cards: withCard(held, card) });
  else state.set({ up: dealerShowsTwo ? withCard(isOneCard(held) ? held : "", card) : card });
}

export function start() {
  for (const pad of [byId("cards-pad"), byId("up-pad")]) fillPad(pad, (rank) => enterCard(rank, { from: pad }));
  byId("clear-cards").addEventListener("click", () => state.set({ cards: "" }));
}

export function draw(game) {
  if (!game) return null;
  const { has, hole_groups: groups } = game;
  dealerShowsTwo = has.exposed;
  // An ace or a ten alone could be a certain blackjack, so the usual group is another.
  const hole = groups.find((name) => name === state.get("hole")) ?? groups.find((name) => name.length > 1) ?? groups[1];
  if (byId("hole").textContent !== groups.join("")) show(byId("hole"), groups.map((name) => el("option", {}, name)));
  byId("hole").value = hole;
  const { cards, up } = state.given("cards", "up");
  if (!cards || !up || isOneCard(state.get("cards")) || (has.exposed && isOneCard(state.get("up")))) {
    playing.erase();
    return { gist: `Tap or type your cards, and ${has.exposed ? "both of the dealer's, or their total" : "the dealer's up-card"}.` };
  }
  const optional = Object.entries({ free: has.free_split, second: has.switch }).filter(([, applies]) => applies);
  const asked = state.given("rules", "remove", "cards", "up", "split", "doubled", ...optional.map(([name]) => name));
  const answer = playing.ask({ ...asked, ...(hole && { hole }) }, { fields: { first: byId("cards") } });
  return answer && { gist: gistOf(answer) };
}

function gistOf({ hand, bets, may_switch, switch: switching }) {
  const advice = `${hand.title}: ${adviceOn(hand, bets)}`;
  if (!may_switch) return advice;
  if (!switching) return `Give your other hand to see whether to switch. As dealt, ${advice}`;
  return bestOf(switching).choice === "switch" ? "Switch the second cards." : `Do not switch. ${advice}`;
}

function drawHand({ hand, dealer, bets, may_switch, switch: switching }) {
  const played = may_switch ? { ...hand, title: `${hand.title}, if you do not switch` } : hand;
  show(byId("hand-answer"), switching && actionsPanel(switching), actionsPanel(played, bets), dealer && dealerPanel(dealer));
}

function dealerPanel(dealer) {
  const likeliest = Math.max(...dealer.records.map((record) => record.probability));
  const columns = {
    Total: ({ total }) => capital(String(total)),
    Chance: ({ probability }) => percent(probability, 2),
    "": ({ total, probability }) => bar({ [total === "bust" ? "win" : "push"]: probability / likeliest }),
  };
  return panel(dealer, table(dealer.records, columns), notes([...dealer.remarks, `Given: ${dealer.given}.`]));
}
