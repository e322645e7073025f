import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";

import { expect } from "@playwright/test";

import { MODELS, SAMPLES, card, names, test } from "./fixture";

test("filters narrow the grid, live in the address, and are undone by Back", async ({ page }) => {
  await expect(card(page, "bracket-01-v2.obj").locator(".thumbnail.shown img")).toHaveJSProperty(
    "naturalWidth",
    384,
  );
  await page
    .getByRole("navigation", { name: "Folders" })
    .getByRole("link", { name: "chair" })
    .click();
  await expect(names(page)).toHaveCount(5);
  await page.getByRole("button", { name: "STL" }).click();
  await expect(names(page)).toHaveText(["chair-03.stl", "chair-04.stl"]);
  await page.keyboard.press("/");
  await page.keyboard.type("04");
  await expect(names(page)).toHaveText(["chair-04.stl"]);

  await page.reload();
  await expect(page.getByRole("searchbox")).toHaveValue("04");
  await page.getByLabel("Least size").fill("1e9");
  await expect(page.getByText("No model fits these filters")).toBeVisible();
  await page.goBack();
  await expect(names(page)).toHaveText(["chair-04.stl"]);
  await expect(page.getByLabel("Least size")).toHaveValue("");
  await page.getByRole("link", { name: "Clear filters" }).click();
  await expect(page.getByText(`${MODELS} models`)).toBeVisible();
});

test("a million models fit in a few cards, and the last can be reached", async ({ page }) => {
  const total = 1_000_000;
  await page.route("**/api/models?*", async (route) => {
    const { searchParams, origin } = new URL(route.request().url());
    const [offset, limit] = [Number(searchParams.get("offset")), Number(searchParams.get("limit"))];
    const real = await route.fetch({ url: `${origin}/api/models?limit=1` });
    const [model] = ((await real.json()) as { items: object[] }).items;
    const length = Math.min(limit, total - offset);
    const items = Array.from({ length }, (_, nth) => ({ ...model, name: `${offset + nth + 1}` }));
    await route.fulfill({ json: { total, offset, items } });
  });
  await page.reload();
  await expect(card(page, "1")).toBeInViewport();
  await page.evaluate(() => scrollTo(0, document.body.scrollHeight));
  await expect(card(page, `${total}`)).toBeInViewport({ ratio: 1 });
  expect(await page.getByRole("article").count()).toBeLessThan(60);
  await page.unrouteAll({ behavior: "wait" });
});

test("changes in the folder appear, and names stay text", async ({ page, library }) => {
  const name = "<img src=x onerror=alert(1)>&amp;.off";
  cpSync(join(SAMPLES, "chair/chair-01.off"), join(library.folder, name));
  await expect(card(page, name)).toBeVisible();

  await page.getByRole("link", { name: "Skipped" }).click();
  await expect(page.getByRole("term")).toHaveText("models/cut-short.off");
  await expect(page.getByRole("definition")).not.toBeEmpty();
  rmSync(join(library.folder, "cut-short.off"));
  await expect(page.getByText("Every model was read")).toBeVisible();
});

test("the page says so when the server has gone", async ({ page, library }) => {
  await library.stop();
  await expect(page.getByRole("alert")).toContainText("does not answer");
  await expect(names(page).first()).toBeVisible();
});

test("every page fits a phone, and the theme is remembered", async ({ page }) => {
  await page.setViewportSize({ width: 360, height: 700 });
  const overflow = () => page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
  await page.getByRole("button", { name: "Filters" }).click();
  await expect(page.getByLabel("Least size")).toBeVisible();
  expect(await overflow()).toBeLessThanOrEqual(0);
  await card(page, "bracket-01-v2.obj").click();
  await expect(page.getByRole("region", { name: "Query" })).toBeVisible();
  expect(await overflow()).toBeLessThanOrEqual(0);
  await page.getByRole("link", { name: "Duplicates" }).click();
  await expect(page.getByRole("list", { name: "Copies" })).toBeVisible();
  expect(await overflow()).toBeLessThanOrEqual(0);

  await expect(page.getByRole("link", { name: "Skipped" })).toBeInViewport({ ratio: 1 });

  await page.setViewportSize({ width: 800, height: 700 });
  await page.getByRole("button", { name: "light and dark" }).click();
  await page.reload();
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(15, 18, 23)");
});
