// Fits a figure to the width that it gets, so that nothing is cut off or runs together on a phone.
// It is joined to chart.js.

const LETTER_WIDTH = 0.52; // As a share of the type's size.
const USUAL_TYPE = 13;
const SMALLEST_TYPE = 9;
const ROOM_FOR_THE_OTHER_AXIS = 70;
const ROOM_FOR_A_COLOUR_BAR = 50;
const ROOM_FOR_A_POINT = 20;
const WIDE = /[\u2e80-\uffef]/g;
const BEFORE_A_WORD = /(?=[ （])|(?<!（)(?=\p{Script=Han})/u;

function fitted(figure, width) {
  const { xaxis, yaxis, height } = figure.layout;
  const names = (yaxis?.ticktext?.length ? yaxis.ticktext : []).map(lettersIn);
  const besideThePlot = Math.max(ROOM_FOR_THE_OTHER_AXIS, pixels(Math.max(0, ...names)) + 16);
  wrapTitle(xaxis, width - besideThePlot);
  wrapTitle(yaxis, height - ROOM_FOR_THE_OTHER_AXIS);
  // Chinese characters are taller than letters, and would touch at Plotly's usual slant.
  if (String(xaxis?.ticktext).match(WIDE)) xaxis.autotickangles = [0, 45, 90];
  const numbered = figure.data.filter(hasNumbersInCells);
  if (numbered.length) fitCells(numbered, xaxis ?? {}, width - besideThePlot);
  else if (xaxis?.ticktext?.length) thinOutNames(xaxis, width - besideThePlot);
  if (figure.layout.yaxis2?.ticktext) clearOfNames(figure, width - besideThePlot);
  return figure;
}

// A Chinese character takes the room of two letters.
function lettersIn(text) {
  return text.length + (text.match(WIDE)?.length ?? 0);
}

function pixels(letters, size = USUAL_TYPE) {
  return letters * LETTER_WIDTH * size;
}

function wrapTitle(axis, room) {
  if (!axis?.title?.text) return;
  const lines = [];
  for (const word of axis.title.text.split(BEFORE_A_WORD)) {
    const longer = lines.at(-1) + word;
    if (lines.length && pixels(lettersIn(longer)) <= room) lines[lines.length - 1] = longer;
    else lines.push(word.trimStart());
  }
  axis.title.text = lines.join("<br>");
}

function hasNumbersInCells(trace) {
  return trace.type === "heatmap" && trace.texttemplate === "%{text}" && Array.isArray(trace.text);
}

// First the colour bar and the leading zeros go, and then the type shrinks. Numbers that would
// still touch are left to the pointer, which shows them on a cell.
function fitCells(heatmaps, xaxis, room) {
  const columns = heatmaps.reduce((sum, { text }) => sum + text[0].length, 0.25);
  const size = heatmaps[0].textfont?.size ?? USUAL_TYPE;
  const sizeThatFits = (width) => {
    const letters = Math.max(1, ...heatmaps.flatMap(({ text }) => text.flat()).map(lettersIn));
    return (width / columns - 3) / pixels(letters, 1);
  };
  const besideTheBar = room - ROOM_FOR_A_COLOUR_BAR;
  if (sizeThatFits(besideTheBar) >= size && besideTheBar / columns >= USUAL_TYPE) return;
  fitNames(xaxis, room / columns);
  for (const heatmap of heatmaps) {
    heatmap.text = heatmap.text.map((row) => row.map((text) => text.replace(/^([-−]?)0\./, "$1.")));
  }
  const smaller = Math.min(size, Math.floor(sizeThatFits(room)));
  for (const heatmap of heatmaps) {
    heatmap.showscale = false;
    if (smaller < SMALLEST_TYPE) heatmap.texttemplate = "";
    else heatmap.textfont = { ...heatmap.textfont, size: smaller };
  }
}

// A number beside a point may reach past the plot's edge, so the names on that side stand back.
function clearOfNames({ data, layout: { xaxis, yaxis, yaxis2 } }, room) {
  const plot = room - ROOM_FOR_THE_OTHER_AXIS - ROOM_FOR_A_POINT;
  const [left, right] = xaxis.range;
  for (const { x, text, textposition } of data) {
    text?.forEach((number, at) => {
      const [names, edge] = textposition[at].endsWith("left") ? [yaxis, left] : [yaxis2, right];
      const free = plot * Math.abs((x[at] - edge) / (right - left));
      const past = Math.ceil(ROOM_FOR_A_POINT + pixels(number.length) - free);
      if (past > (names.ticklabelstandoff ?? 0)) names.ticklabelstandoff = past;
    });
  }
  if (plot < 4 * ROOM_FOR_THE_OTHER_AXIS) xaxis.nticks = 3;
}

// Where upright names would touch, only every second or third is kept.
function thinOutNames(xaxis, room) {
  const step = Math.ceil((USUAL_TYPE * xaxis.ticktext.length) / Math.max(room, 1));
  const isKept = (_, at) => at % step === 0;
  xaxis.tickvals = xaxis.tickvals.filter(isKept);
  xaxis.ticktext = xaxis.ticktext.filter(isKept);
}

// Where even upright names would touch, they are left out: the rows have them in the same order.
function fitNames(xaxis, columnWidth) {
  if (columnWidth < SMALLEST_TYPE) xaxis.showticklabels = false;
  else if (columnWidth < 2 * USUAL_TYPE) {
    const size = Math.min(USUAL_TYPE, Math.floor(columnWidth));
    Object.assign(xaxis, { tickangle: -90, tickfont: { size } });
  }
}
