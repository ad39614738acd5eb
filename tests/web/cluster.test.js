// The page of one node, while a room is open on another. `web.rs` starts them.

import { test } from "node:test";
import { launch } from "./browser.js";

test("the page lists the nodes, and follows a redirect", { timeout: 60_000 }, async (context) => {
  const browser = await launch(context);
  const [host, guest] = [await browser.newPage(), await browser.newPage()];
  await host.goto(String(process.env.OTHER_PAGE));
  await host.getByText("to walk").waitFor();
  await host.fill("#room-name", "far away");
  await host.press("#room-name", "Enter");

  await guest.goto(String(process.env.PAGE));
  await guest.getByText("far away").click();
  await guest.locator("#play-rooms [aria-current]").getByText("2 of 1000").waitFor();
  await guest.getByText("Watch").click();
  await guest.locator("#nodes li").nth(1).waitFor();
});
