// The page, in a real browser. `web.rs` starts the server.

import assert from "node:assert/strict";
import { once } from "node:events";
import { connect } from "node:net";
import { test } from "node:test";
import { launch } from "./browser.js";

/** @typedef {import("playwright-core").Page} Page */

const MARKUP = "<img src=x onerror=alert(1)>";

/**
 * Waits until the board of a tab has a piece with these facts.
 * @param {Page} page @param {"play" | "watch"} tab @param {Record<string, string | number>} facts @returns {Promise<void>}
 */
async function sees(page, tab, facts) {
  const board = await page.evaluateHandle(async (file) => (await import(file)).board, `./${tab}.js`);
  await page.waitForFunction(
    ({ board, facts }) => [...board.pieces.values()].some((piece) => Object.keys(facts).every((key) => piece[key] === facts[key])),
    { board, facts },
    { polling: 20 },
  );
}

test("two tabs and a TCP client play, and a third watches and inspects", { timeout: 120_000 }, async (context) => {
  const browser = await launch(context);
  /** @type {string[]} */
  const faults = [];
  /** @param {string} hash @returns {Promise<Page>} */
  const open = async (hash) => {
    const page = await browser.newPage();
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("request", (request) => request.url().startsWith(String(process.env.PAGE)) || faults.push(request.url()));
    await page.goto(process.env.PAGE + hash);
    return page;
  };
  /** @param {string} name @returns {Promise<Page>} */
  const play = async (name) => {
    const page = await open("");
    await page.getByText("to walk").waitFor();
    await page.fill("#name", name);
    await page.press("#name", "Enter");
    await sees(page, "play", { name });
    return page;
  };

  const bot = connect(Number(process.env.TCP_PORT), "127.0.0.1");
  context.after(() => bot.destroy());
  let heard = "";
  bot.on("data", (bytes) => (heard += bytes.toString("hex")));
  await once(bot, "data");
  const [archer, target] = [await play("archer"), await play(MARKUP)];

  // Each stands on the free cell nearest the origin, so the bot is between the two.
  await sees(archer, "play", { name: MARKUP, x: 1, y: 0 });
  await sees(target, "play", { name: "archer", x: 0, y: -1 });
  bot.write(Buffer.from("080004000a022001", "hex"));
  for (const page of [archer, target]) await sees(page, "play", { name: "Player_16777217", x: 0, y: 1 });

  await target.keyboard.press("ArrowLeft");
  await sees(archer, "play", { name: MARKUP, x: 0, y: 0 });
  await archer.keyboard.press("ArrowUp");
  await archer.keyboard.press("Space");
  await sees(target, "play", { name: MARKUP, hp: 175 });
  while (!heard.includes("10af01")) await once(bot, "data");
  assert.match(heard, /0500088.808008120408011002/, "the bot was sent the step to the left");

  await target.fill("#text", MARKUP);
  await target.press("#text", "Enter");
  assert.equal(await archer.locator("#chat li").textContent(), MARKUP + MARKUP);
  await target.fill("#room-name", MARKUP);
  await target.selectOption("#rules", "roam");
  await target.press("#room-name", "Enter");
  await archer.locator("#play-rooms button", { hasText: MARKUP }).click();
  await archer.locator("#play-rooms [aria-current]", { hasText: "roam · 2 of" }).waitFor();
  await archer.keyboard.press("KeyD");
  await sees(target, "play", { name: "archer", x: 1 });

  const operator = await open("#watch");
  await sees(operator, "watch", { x: 0, y: 1, hp: 200 });
  await operator.getByRole("link", { name: "Inspect" }).click();
  await operator.locator("#sessions button").first().click();
  await operator.getByText("newest first").waitFor();
  await target.fill("#text", MARKUP);
  await target.press("#text", "Enter");
  await operator.locator("#packets tr.in", { hasText: MARKUP }).waitFor();
  for (const page of [archer, target, operator]) assert.equal(await page.locator("img").count(), 0);
  assert.deepEqual(faults, []);
});
