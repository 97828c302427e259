// The reports as their readers get them: in Chromium, in a Markdown renderer and in an XML parser.
// LAKEQUAKE names the program. Screenshots go to the folder SCREENSHOTS, if that is set.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { marked } from "marked";
import { chromium } from "playwright-core";

const STORED = fileURLToPath(
  new URL("../../fixtures/histories/1/delta-resent-commit", import.meta.url),
);
const HOSTILE =
  "</script><img src=x onerror=alert(1)><!-- ]]> `a` **b** [c](d) | e &amp; www.f.test http://g.test _h_ i_j 1. ~k~ \"'";
const scratch = mkdtempSync(join(tmpdir(), "lakequake-pages-"));
let browser;

before(async () => {
  browser = await chromium.launch({
    executablePath: execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
    chromiumSandbox: process.getuid() !== 0,
    args: ["--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND"],
  });
});

after(async () => {
  await browser.close();
  rmSync(scratch, { recursive: true });
});

function lakequake(status, ...words) {
  const run = spawnSync(process.env.LAKEQUAKE, words, { cwd: scratch, encoding: "utf8" });
  assert.equal(run.status, status, run.stderr);
}

/** A copy of the stored run with its history changed, judged into NAME-judged. */
function judge(name, statements) {
  cpSync(STORED, join(scratch, name), { recursive: true });
  execFileSync("sqlite3", [join(scratch, name, "history.sqlite"), statements]);
  lakequake(1, "check", name, "--out", `${name}-judged`);
  return `${name}-judged`;
}

/** Fails the test on an error, a dialog, or a request for anything but the page itself. */
async function open(t, folder, colorScheme = "light") {
  const page = await browser.newPage({ viewport: { width: 1200, height: 900 }, colorScheme });
  const url = pathToFileURL(join(scratch, folder, "report.html")).href;
  const surprises = [];
  page.on("pageerror", (error) => surprises.push(error.message));
  page.on("console", (message) => message.type() === "error" && surprises.push(message.text()));
  page.on("dialog", (dialog) => surprises.push(dialog.message()));
  page.on("request", (request) => request.url() === url || surprises.push(request.url()));
  t.after(() => assert.deepEqual(surprises, []));
  await page.goto(url);
  if (process.env.SCREENSHOTS) {
    await page.screenshot({
      path: join(process.env.SCREENSHOTS, `${t.name.slice(0, 20)}-${colorScheme}.png`),
      fullPage: true,
    });
  }
  return page;
}

async function shownSeconds(page) {
  const [min, max] = (await page.textContent("#range")).match(/[\d.]+/g).map(Number);
  return max - min;
}

/** How many of the timeline's pixels have the colour of that name. */
function painted(page, name) {
  return page.evaluate((property) => {
    const wanted = getComputedStyle(document.documentElement).getPropertyValue(property);
    const canvas = document.querySelector("#timeline canvas");
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const bytes = wanted.match(/\w\w/g).map((pair) => parseInt(pair, 16));
    return data.filter((_, i) => i % 4 === 0 && bytes.every((byte, j) => data[i + j] === byte))
      .length;
  }, `--${name}`);
}

async function dragOver(page) {
  const area = page.locator("#timeline .u-over");
  await area.scrollIntoViewIfNeeded();
  const { x, y, width, height } = await area.boundingBox();
  await page.mouse.move(x + width / 4, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width / 2, y + height / 2, { steps: 3 });
  await page.mouse.up();
}

test("a case opens with its verdict and story, and its timeline zooms", async (t) => {
  const folder = judge("plain", "");
  for (const scheme of ["light", "dark"]) {
    const page = await open(t, folder, scheme);
    assert.match(await page.textContent("body > :first-child"), /^VIOLATION: duplicate-commit/);
    assert.match(await page.textContent(".story"), /the server said 412/);
    assert.equal(await page.textContent(".replay"), "lakequake replay .");
    assert.match(await page.textContent("body"), /adds a file that an earlier version added/);
    assert.ok((await painted(page, "witness")) > 0);
    const whole = await shownSeconds(page);
    await dragOver(page);
    assert.ok(Math.abs((await shownSeconds(page)) - whole / 4) < whole / 50);
    await page.click("#whole");
    assert.equal(await shownSeconds(page), whole);
    await page.click("#focus");
    assert.ok((await shownSeconds(page)) < whole / 2);
  }
});

test("a million operations are drawn, and the one that failed shows", async (t) => {
  const folder = judge(
    "large",
    `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 1000000)
     INSERT INTO operations (id, actor, kind, phase, begin_us, end_us, outcome)
     SELECT 1000 + i, 'reader-' || (i % 4 + 5), 'read', 'load', i * 1000, i * 1000 + 3000, iif(i = 654321, 'fail', 'ok') FROM n`,
  );
  const begun = performance.now();
  const page = await open(t, folder);
  const opened = performance.now();
  await page.evaluate(
    () =>
      new Promise(
        (done) => (document.getElementById("whole").click(), requestAnimationFrame(done)),
      ),
  );
  t.diagnostic(
    `opened in ${Math.round(opened - begun)} ms, redrawn in ${Math.round(performance.now() - opened)} ms`,
  );
  assert.ok((await painted(page, "bad")) > 0);
  assert.ok((await page.locator("*").count()) < 5000);
  await dragOver(page);
  assert.equal(await painted(page, "bad"), 0);
});

test("text from rows, logs, names and errors stays text", async (t) => {
  const literal = `'${HOSTILE.replaceAll("'", "''")}'`;
  const folder = judge(
    HOSTILE.replaceAll("/", ""),
    `UPDATE facts SET value = json_set(value, '$.name', ${literal}, '$.stack_name', ${literal}) WHERE name = 'plan';
     UPDATE operations SET actor = ${literal}, error = ${literal} || char(10, 27) || x'ff' WHERE actor = 'writer-2';
     UPDATE requests SET target = ${literal}, client = ${literal} WHERE client = 'writer-2';
     UPDATE read_changes SET payload = ${literal} WHERE write_id = 5000000;
     UPDATE versions SET version = ${literal}`,
  );
  const source = folder.replace(/-judged$/, "");
  cpSync(join(scratch, folder, "result.json"), join(scratch, source, "result.json"));
  const plan = JSON.parse(readFileSync(join(STORED, "plan.json"), "utf8"));
  writeFileSync(
    join(scratch, source, "plan.json"),
    JSON.stringify({ ...plan, name: HOSTILE, stack_name: HOSTILE }),
  );
  lakequake(0, "accept", source, "--reason", HOSTILE);
  lakequake(1, "report", source, "--out", "red");
  lakequake(
    0,
    "report",
    source,
    "--accept",
    "lakequake-accepted.json",
    "--compare",
    "red",
    "--out",
    "green",
  );
  for (const name of [folder, "red", "green"]) {
    const page = await open(t, name);
    assert.ok((await page.textContent(".subject")).includes(HOSTILE));
    assert.equal(await page.locator("img").count(), 0);
    const junit = await page.evaluate(
      (xml) => {
        const parsed = new DOMParser().parseFromString(xml, "text/xml");
        return {
          errors: parsed.querySelectorAll("parsererror, img").length,
          name: parsed.querySelector("testcase").getAttribute("name"),
        };
      },
      readFileSync(join(scratch, name, "junit.xml"), "utf8"),
    );
    assert.equal(junit.errors, 0);
    assert.ok(junit.name.startsWith(HOSTILE));
  }
  for (const name of ["red", "green"]) {
    const page = await browser.newPage();
    await page.setContent(marked.parse(readFileSync(join(scratch, name, "report.md"), "utf8")));
    assert.equal(
      await page.locator("img, script, a, strong, em, del, li, :not(pre) > code").count(),
      0,
    );
    assert.ok((await page.locator("td").allTextContents()).includes(HOSTILE));
  }
});
