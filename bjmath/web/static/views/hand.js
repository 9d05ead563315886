// The Hand view: each action's EV and chances, beside the dealer's totals.

import { Channel } from "../channel.js";
import { byId, el, fillPad, show } from "../dom.js";
import { capital, percent } from "../format.js";
import { actionsPanel, bar, notes, panel, table } from "../panels.js";
import * as state from "../state.js";

const playing = new Channel(byId("hand-answer"), byId("hand-gist"));
const switching = new Channel(byId("switch-answer"));
export const channels = [playing, switching];
let dealerShowsTwo = false;

// "7" is a total, but "7 ", which a first tap leaves, is a card with more to come.
const awaitsYourSecond = () => /^\S $/.test(state.get("cards"));
const awaitsDealersSecond = () => dealerShowsTwo && state.get("up").trim().length === 1;

export function start() {
  fillPad(byId("cards-pad"), (rank) => {
    const held = state.get("cards").trim();
    state.set({ cards: held ? `${held} ${rank}` : `${rank} ` });
  });
  fillPad(byId("up-pad"), (rank) => {
    state.set({ up: awaitsDealersSecond() ? `${state.get("up").trim()} ${rank}` : rank });
  });
  byId("clear-cards").addEventListener("click", () => state.set({ cards: "" }));
}

export function update({ has }) {
  dealerShowsTwo = has.exposed;
  const { cards, up, second } = state.given("cards", "up", "second");
  const game = state.given("rules", "remove");
  const isWhole = cards && up && !awaitsYourSecond() && !awaitsDealersSecond();
  if (has.switch && isWhole && second) {
    const draw = (result) => show(byId("switch-answer"), actionsPanel(result));
    switching.ask("switch", { ...game, first: cards, second, up }, draw, {
      fields: { first: byId("cards") },
    });
  } else switching.clear();
  if (isWhole) {
    const history = state.given("split", "doubled", ...(has.free_split ? ["free"] : []));
    playing.ask("hand", { ...game, cards, up, ...history }, draw);
  } else {
    playing.clear();
    const wanted = dealerShowsTwo ? "both of the dealer's" : "the dealer's up-card";
    for (const output of playing.outputs) show(output, el("p", {}, `Tap or type your cards, and ${wanted}.`));
  }
}

function draw({ hand, dealer }) {
  // On a phone the answer is far below the pads, so its gist is repeated under them.
  const best = hand.records.find((record) => record.best);
  show(byId("hand-gist"), el("h2", {}, `${hand.title}: ${best.action}`));
  show(byId("hand-answer"), actionsPanel(hand), dealer && dealerPanel(dealer));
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
