"use strict";

const SIDES = ["South", "North"];
const MILLISECONDS_A_MOVE = 700;
const byId = (id) => document.getElementById(id);
const games = JSON.parse(byId("data").textContent);

let game;
let move = 0;
let timer = null;

function outcome({ names, stores, winner, detail }) {
  if (detail) return `${winner === null ? "Neither" : names[winner]} wins: ${detail}.`;
  if (winner === null) return `A draw, ${stores[0]} to ${stores[1]}.`;
  return `${names[winner]} wins, ${stores[winner]} to ${stores[1 - winner]}.`;
}

// The stores and the margin, or who forfeited.
function result({ stores: [first, second], winner, detail }) {
  if (detail) return `${winner === null ? "0–0" : ["1–0", "0–1"][winner]} by forfeit`;
  return `${first}–${second} (${first === second ? "draw" : `${first > second ? "+" : "−"}${Math.abs(first - second)}`})`;
}

function listGames() {
  const wanted = [byId("entrant").value, byId("opponent").value].filter(Boolean);
  const shown = games.filter(({ names }) => wanted.every((name) => names.includes(name)));
  byId("list").replaceChildren();
  for (const one of shown) {
    const label = `${one.number}. ${result(one)}  ${one.names[0]} – ${one.names[1]}`;
    byId("list").add(new Option(label, one.number));
  }
  if (shown.length > 0) select((shown.includes(game) ? game : shown[0]).number);
}

// A cell of the cross table says whose it is when pointed at, and lists its games when clicked.
function meetingAt(cell) {
  if (!cell.dataset?.games) return null;
  return [cell.parentElement.cells[1].title, byId("cross").rows[0].cells[cell.cellIndex].title];
}

byId("cross").onmouseover = ({ target }) => {
  const names = meetingAt(target);
  const points = target.textContent.split("/")[0];
  if (names) target.title = `${names[0]} against ${names[1]}: ${points} of ${target.dataset.games}`;
};

byId("cross").onclick = ({ target }) => {
  const names = meetingAt(target);
  if (!names || games.length === 0) return;
  [byId("entrant").value, byId("opponent").value] = names;
  listGames();
  byId("games").scrollIntoView();
};

function select(number, atMove = 0) {
  game = games.find((game) => game.number === number) ?? games[0];
  byId("list").value = game.number;
  byId("move").max = game.frames.length - 1;
  byId("outcome").textContent = outcome(game);
  step(atMove);
}

// A board lists South's row and store, then North's. North's row is drawn from right to left.
function drawBoard(frame, before) {
  const pits = frame.board.length / 2 - 1;
  const holes = frame.board.map((seeds, index) => {
    const side = index > pits ? 1 : 0;
    const pit = (index % (pits + 1)) + 1;
    const hole = document.createElement("div");
    const label = document.createElement("small");
    label.textContent = pit > pits ? SIDES[side] : pit;
    hole.append(seeds, label);
    hole.className = "hole";
    hole.classList.toggle("changed", seeds !== before.board[index]);
    hole.classList.toggle("sown", side === frame.side && pit === frame.pit);
    hole.style.gridRow = pit > pits ? "1 / 3" : 2 - side;
    hole.style.gridColumn = side === 0 ? pit + 1 : pits + 2 - pit;
    return hole;
  });
  byId("board").replaceChildren(...holes);
}

function show(wanted) {
  const last = game.frames.length - 1;
  move = Math.max(0, Math.min(last, wanted));
  const frame = game.frames[move];
  drawBoard(frame, game.frames[Math.max(0, move - 1)]);

  const swapped = game.frames.slice(0, move + 1).some(({ pit }) => pit === null) ? 1 : 0;
  byId("south").textContent = `South: ${game.names[swapped]}`;
  byId("north").textContent = `North: ${game.names[1 - swapped]}`;
  const action = `${SIDES[frame.side]} ${frame.pit ? `sows pit ${frame.pit}` : "swaps"}`;
  const words = [`Move ${move} of ${last}: ${action}`, frame.note].filter(Boolean);
  byId("caption").textContent = move ? words.join(" · ") : `Game ${game.number}: the start`;
  byId("move").value = move;
  if (move === last) pause();
}

function pause() {
  clearInterval(timer);
  timer = null;
  byId("play").textContent = "Play";
}

function step(wanted) {
  pause();
  show(wanted);
}

function playOrPause() {
  if (timer) return pause();
  if (move === game.frames.length - 1) show(0);
  timer = setInterval(() => show(move + 1), MILLISECONDS_A_MOVE);
  byId("play").textContent = "Pause";
}

// The address may name a game and a move, as in #12 or #12.30.
function followAddress() {
  const [number, atMove] = location.hash.slice(1).split(".").map(Number);
  select(number, atMove || 0);
}

if (games.length > 0) {
  byId("games").hidden = false;
  for (const name of [...new Set(games.flatMap(({ names }) => names))].sort()) {
    byId("entrant").add(new Option(name, name));
    byId("opponent").add(new Option(name, name));
  }
  byId("entrant").onchange = listGames;
  byId("opponent").onchange = listGames;
  byId("list").onchange = () => select(Number(byId("list").value));
  byId("move").oninput = () => step(Number(byId("move").value));
  byId("start").onclick = () => step(0);
  byId("back").onclick = () => step(move - 1);
  byId("play").onclick = playOrPause;
  byId("next").onclick = () => step(move + 1);
  byId("end").onclick = () => step(Infinity);
  addEventListener("hashchange", followAddress);
  addEventListener("keydown", (event) => {
    const stride = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!stride || event.altKey || event.metaKey) return;
    event.preventDefault();
    step(move + stride);
  });
  listGames();
  followAddress();
}
