// Every bid of a round as a button, in rows that rise in rank and a column for each face.
// A bid that is not legal stays where it is, disabled, so that no other bid takes its place.

import { move } from "./dice.js";
import { el } from "./dom.js";

// `describe` may give a legal bid a `caption`, a `spoken` form of it, and further attributes.
export function bidGrid(ladder, legal, choose, describe = () => ({})) {
  const open = new Map(legal.map((each) => [each.action, each]));
  const columns = new Set(ladder.map((bid) => bid.face)).size;
  const lowest = ladder.find((bid) => open.has(bid.action));
  const cells = laidOut(ladder, columns);
  const buttons = cells.map((bid) => {
    if (!bid) return el("i");
    const choice = open.get(bid.action);
    const { caption, spoken, ...marks } = choice ? describe(choice) : {};
    return el("button.bid", {
      id: `bid-${bid.action}`, "aria-label": spoken ? `${bid.action}, ${spoken}` : bid.action, ...marks,
      disabled: !choice, tabindex: bid === lowest ? 0 : -1, onclick: () => choose(choice),
    }, move(bid), caption && el("small", {}, caption));
  });
  return el("div.bids", {
    role: "group", "aria-label": "Bids. The arrow keys move between them", tabindex: !lowest && 0,
    "--columns": columns, "data-likely": likelyCell(cells, columns, open), onkeydown: (event) => step(event, columns),
  }, buttons);
}

// Row by row, with gaps. A bid on wild dice stands beside the largest quantity that it beats, so that
// the lowest raises are all in view together. Those that beat every quantity fill the last rows.
function laidOut(ladder, columns) {
  const faces = [...new Set(ladder.map((bid) => bid.face))].sort();
  const faceFirst = ladder.every((bid, rank) => !rank || bid.face >= ladder[rank - 1].face);
  const cells = [];
  let row = 0;
  for (const bid of ladder) {
    row = faceFirst ? bid.quantity : Math.max(row, bid.quantity);
    const place = (row - 1) * columns + faces.indexOf(bid.face);
    cells[cells[place] ? cells.length : place] = bid;
  }
  return [...cells];
}

// Where the next bid will probably be: at the lowest raise on most faces, but an opening nearer the average.
function likelyCell(cells, columns, open) {
  const lowest = new Map(); // by face
  cells.forEach((bid, place) => open.has(bid?.action) && !lowest.has(bid.face) && lowest.set(bid.face, place));
  const middle = [...lowest.values()][lowest.size >> 1];
  const most = Math.max(...cells.map((bid) => bid?.quantity ?? 0));
  return middle < columns ? Math.floor(most / 4) * columns : middle;
}

function step(event, columns) {
  const stride = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[event.key];
  const buttons = [...event.currentTarget.children];
  let place = buttons.indexOf(event.target);
  if (!stride || place < 0) return;
  event.preventDefault();
  do place += stride; while (buttons[place]?.matches(":not(:enabled)"));
  if (!buttons[place]) return;
  for (const button of event.currentTarget.querySelectorAll(".bid")) button.tabIndex = button === buttons[place] ? 0 : -1;
  buttons[place].focus();
}

// Where the grid shows only some rows, scroll as little as brings that bid into view, or else the likely ones.
export function revealBids(action) {
  const grid = document.querySelector(".bids");
  const named = document.getElementById(`bid-${action}`);
  const cell = named ?? grid?.children[grid.dataset.likely];
  if (!cell) return;
  const [top, bottom] = [cell.offsetTop - cell.offsetHeight, cell.offsetTop + 3 * cell.offsetHeight];
  const onScreen = Math.min(grid.clientHeight, innerHeight - grid.getBoundingClientRect().top);
  grid.scrollTop = Math.min(top - 8, Math.max(grid.scrollTop, bottom + 8 - onScreen));
  named?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

// The button for a move that is no bid, such as dudo.
export function callButton(action, label, legal, choose, describe = () => ({})) {
  const choice = legal.find((each) => each.action === action);
  const { caption, spoken, ...marks } = choice ? describe(choice) : {};
  return el(action === "dudo" ? "button.call.danger" : "button.call", {
    id: action, "aria-label": spoken && `${label} ${spoken}`, ...marks, disabled: !choice, onclick: () => choose(choice),
    "data-repeats": action === "pass",
  }, label, caption && el("small", {}, caption));
}
