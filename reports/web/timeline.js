// Draws the lanes, the faults and the witness onto a uPlot whose y axis counts lanes from the top.
// Lane 0 has the story's steps and lane 1 the faults.
/* exported FIRST_LANE, colour, drawBands, drawTimeline, describeAt */
/* global uPlot, spanAt */
"use strict";

const FIRST_LANE = 2;

/** @param {string} name */
function colour(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}

/**
 * The canvas rectangle for a time in a lane, at least a pixel wide.
 * @param {uPlot} plot
 * @param {number} lane
 * @param {number} begin
 * @param {number} end
 * @returns {[number, number, number, number]}
 */
function boxOf(plot, lane, begin, end) {
  const { left, width } = plot.bbox;
  const x = Math.max(plot.valToPos(begin, "x", true), left - 10);
  const right = Math.min(plot.valToPos(end, "x", true), left + width + 10);
  const y = plot.valToPos(lane + 0.2, "y", true);
  return [
    x,
    y,
    right < x ? 0 : Math.max(right - x, 2 * uPlot.pxRatio),
    plot.valToPos(lane + 0.8, "y", true) - y,
  ];
}

/**
 * @param {uPlot} plot
 * @param {() => void} draw
 */
function clipped({ ctx, bbox }, draw) {
  ctx.save();
  ctx.beginPath();
  ctx.rect(bbox.left, bbox.top, bbox.width, bbox.height);
  ctx.clip();
  draw();
  ctx.restore();
}

/**
 * @param {uPlot} plot
 * @param {CaseHistory} history
 */
function drawBands(plot, history) {
  clipped(plot, () => {
    plot.ctx.fillStyle = colour("band");
    for (const fault of history.faults) {
      const [x, , width] = boxOf(plot, 0, fault.begin, fault.end);
      plot.ctx.fillRect(x, plot.bbox.top, width, plot.bbox.height);
    }
  });
}

/**
 * Each column of pixels takes the worst span that touches it, so that one failure among a million
 * still shows, and the canvas gets no more rectangles than it has columns.
 * @param {uPlot} plot
 * @param {CaseHistory} history
 * @param {number} index
 */
function drawLane(plot, history, index) {
  const { begins, ends, tags } = history.lanes[index];
  const { min = 0, max = 1 } = plot.scales.x;
  const paints = ["read", "write", "unknown", "bad"].map(colour);
  const ranks = history.tags.map((tag) =>
    tag.outcome === "fail" ? 4 : tag.outcome === "unknown" ? 3 : tag.role === "read" ? 1 : 2,
  );
  const columns = new Uint8Array(Math.max(Math.ceil(plot.bbox.width), 0));
  const scale = columns.length / (max - min);
  for (let i = 0; i < begins.length && begins[i] <= max; i++) {
    if (ends[i] < min) continue;
    const first = Math.max(Math.floor((begins[i] - min) * scale), 0);
    const last = Math.min(
      Math.max(Math.floor((ends[i] - min) * scale) - 2, first),
      columns.length - 1,
    );
    for (let x = first; x <= last; x++) columns[x] = Math.max(columns[x], ranks[tags[i]]);
  }
  const [, y, , height] = boxOf(plot, FIRST_LANE + index, min, max);
  for (let x = 0, start = 0; x <= columns.length; x++) {
    if (columns[x] === columns[start]) continue;
    plot.ctx.fillStyle = paints[columns[start] - 1];
    if (columns[start]) plot.ctx.fillRect(Math.round(plot.bbox.left) + start, y, x - start, height);
    start = x;
  }
}

/**
 * @param {uPlot} plot
 * @param {CaseHistory} history
 */
function drawFaults(plot, history) {
  const { ctx } = plot;
  ctx.fillStyle = colour("doubt");
  let free = -Infinity;
  for (const fault of history.faults) {
    const [x, y, width, height] = boxOf(plot, 1, fault.begin, fault.end);
    const start = Math.max(x, plot.bbox.left) + 2;
    ctx.fillRect(x, y + height, width, 2 * uPlot.pxRatio);
    if (width === 0 || start < free) continue;
    ctx.fillText(fault.name, start, y + height / 3);
    free = start + ctx.measureText(`${fault.name} `).width;
  }
  for (const hit of history.hits) {
    const [x, y, width, height] = boxOf(plot, 1, hit, hit);
    ctx.fillRect(x, y + 0.8 * height, width, 0.5 * height);
  }
}

/**
 * Steps that are too close to be told apart are numbered side by side.
 * @param {uPlot} plot
 * @param {CaseHistory} history
 */
function drawWitness(plot, history) {
  const { ctx } = plot;
  ctx.fillStyle = ctx.strokeStyle = colour("witness");
  ctx.lineWidth = 2 * uPlot.pxRatio;
  history.lanes.forEach((lane, index) => {
    for (const i of lane.marked) {
      const [x, y, width, height] = boxOf(plot, FIRST_LANE + index, lane.begins[i], lane.ends[i]);
      if (width) ctx.strokeRect(x - 2, y - 2, width + 2, height + 4);
    }
  });
  let free = -Infinity;
  history.story.forEach((time, step) => {
    const [x, y, width, height] = boxOf(plot, 0, time, time);
    if (time < 0 || width === 0) return;
    ctx.fillRect(x, y + height, uPlot.pxRatio, height / 2);
    ctx.fillText(String(step + 1), Math.max(x - 3, free), y + height / 2);
    free = Math.max(x - 3, free) + ctx.measureText(`${step + 1} `).width;
  });
}

/**
 * @param {uPlot} plot
 * @param {CaseHistory} history
 */
function drawTimeline(plot, history) {
  clipped(plot, () => {
    plot.ctx.font = `${11 * uPlot.pxRatio}px system-ui, sans-serif`;
    plot.ctx.textAlign = "left";
    plot.ctx.textBaseline = "middle";
    history.lanes.forEach((_, index) => drawLane(plot, history, index));
    drawFaults(plot, history);
    drawWitness(plot, history);
  });
}

/**
 * What is under the cursor; empty if nothing.
 * @param {uPlot} plot
 * @param {CaseHistory} history
 */
function describeAt(plot, history) {
  const { left = -1, top = -1 } = plot.cursor;
  const time = plot.posToVal(left, "x");
  const slack = plot.posToVal(left + 2, "x") - time;
  const lane = history.lanes[Math.floor(plot.posToVal(top, "y")) - FIRST_LANE];
  if (left < 0) return "";
  if (!lane) {
    const active = history.faults.filter(
      (fault) => fault.begin <= time + slack && fault.end >= time - slack,
    );
    return active.map((fault) => `${fault.family} ${fault.name}`).join("\n");
  }
  const i = spanAt(lane, time, slack);
  if (i < 0) return "";
  const { kind, outcome, role } = history.tags[lane.tags[i]];
  const what = lane.ids[i] < 0 ? kind : `${kind} ${lane.ids[i]}: ${outcome}`;
  const error = role === "other" ? "" : (history.errors[lane.ids[i]] ?? "");
  const took = (1000 * (lane.ends[i] - lane.begins[i])).toFixed(1);
  return `${lane.name} ${what}\nat ${lane.begins[i].toFixed(3)} s, for ${took} ms\n${error}`.trim();
}
