// The keyboard, and what a Unity client would send for it: a move for each cell, and one to stop.

import { PROJECTILE, STEPS, kindOf } from "./board.js";

/** @typedef {(type: string, data?: object) => void} Send */

/** @type {Record<string, string>} */
const WAYS = { ArrowUp: "UP", ArrowDown: "DOWN", ArrowLeft: "LEFT", ArrowRight: "RIGHT", KeyW: "UP", KeyS: "DOWN", KeyA: "LEFT", KeyD: "RIGHT" };
/** @type {Record<string, number>} */
const SKILLS = { KeyF: 1, Space: 2 };

export class Walker {
  /** Cells a second. */
  speed = 10;
  /** @type {string[]} */
  #held = [];
  #timer = 0;

  /** @param {import("./board.js").Board} board @param {Send} send */
  constructor(board, send) {
    this.board = board;
    this.send = send;
    window.addEventListener("keyup", ({ code }) => (this.#held = this.#held.filter((way) => way !== WAYS[code])));
    addEventListener("blur", () => (this.#held = []));
  }

  /** @param {KeyboardEvent} event @returns {void} */
  press(event) {
    const way = WAYS[event.code], skillId = SKILLS[event.code];
    if (way || skillId) event.preventDefault();
    if (skillId) {
      this.#report("IDLE");
      this.send("C_Skill", { info: { skillId } });
    } else if (way && !this.#held.includes(way)) {
      this.#held.unshift(way);
      if (!this.#timer) this.#step();
    }
  }

  /** @returns {void} */
  #step() {
    const own = this.board.pieces.get(this.board.ownId), [way] = this.#held;
    this.#timer = 0;
    if (!own || !way) return this.#report("IDLE");
    const [x, y] = [own.x + STEPS[way][0], own.y + STEPS[way][1]];
    Object.assign(own, { facing: way }, this.#isFree(x, y) && { x, y });
    this.#report("MOVING");
    this.#timer = window.setTimeout(() => this.#step(), 1000 / this.speed);
  }

  /** @param {number} x @param {number} y @returns {boolean} */
  #isFree(x, y) {
    const { ground, pieces } = this.board;
    if (!ground) return true;
    const onMap = [x, y].every((at, axis) => ground.min[axis] <= at && at <= ground.max[axis]);
    const inWall = ground.walls.some(([from, row, length]) => row === y && from <= x && x < from + length);
    return onMap && !inWall && ![...pieces].some(([id, piece]) => kindOf(id) < PROJECTILE && piece.x === x && piece.y === y);
  }

  /** @param {string} state @returns {void} */
  #report(state) {
    const own = this.board.pieces.get(this.board.ownId);
    if (own) this.send("C_Move", { posInfo: { state, moveDir: own.facing, posX: Math.round(own.x), posY: Math.round(own.y) } });
  }
}
