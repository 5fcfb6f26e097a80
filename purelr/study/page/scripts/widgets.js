// The widgets: figures that sliders control. They need no Python; their data is in `data-toy`.

// `u` is the score w0 + w1 x. A browser test checks that these agree with purelr.slides.
const MODELS = {
  line: {
    costSymbol: "J",
    predict: (u) => u,
    computeLoss: (u, y) => (u - y) ** 2 / 2,
  },
  sigmoid: {
    costSymbol: "g",
    predict: (u) => 1 / (1 + Math.exp(-u)),
    computeLoss: (u, y) => Math.max(u, 0) - y * u + Math.log1p(Math.exp(-Math.abs(u))),
  },
};

// Return the SVG path of y = curve(x), sampled at each pixel and clipped to the figure's frame.
function buildCurvePath(curve, { x: [xMin, xMax], y: [yMin, yMax], frame }) {
  const [left, top, width, height] = frame;
  let path = "";
  let command = "M";
  for (let pixel = 0; pixel <= width; pixel++) {
    const x = xMin + ((xMax - xMin) * pixel) / width;
    const v = (curve(x) - yMin) / (yMax - yMin); // 0 at the bottom of the frame, and 1 at the top
    const isVisible = v >= 0 && v <= 1;
    if (isVisible) path += `${command}${left + pixel} ${(top + (1 - v) * height).toFixed(1)}`;
    command = isVisible ? "L" : "M";
  }
  return path;
}

// Redraw the model's curve in `widget` for the weights on its sliders. Return a caption with those
// weights and their cost.
function updateModelWidget(widget, data) {
  const [w0, w1] = selectAll("input", widget).map((slider) => slider.valueAsNumber);
  const { costSymbol, predict, computeLoss } = MODELS[data.model];
  const curve = (x) => predict(w0 + w1 * x);
  const path = buildCurvePath(curve, data);
  selectFirst(".layer path", widget).setAttribute("d", path);
  const side = curve(data.x[0]) > data.y[1] ? "above" : "below";
  const notice = path.includes("L") ? "" : `The line is ${side} the picture.`;
  selectFirst(".outside", widget).textContent = notice;
  const totalLoss = data.points.reduce((sum, [x, y]) => sum + computeLoss(w0 + w1 * x, y), 0);
  const cost = Number((totalLoss / data.points.length).toPrecision(4));
  return `${data.names[0]} = ${w0}, ${data.names[1]} = ${w1}, cost ${costSymbol} = ${cost}`;
}

// Show the pre-rendered frame that the slider selects, and return its caption.
function updateAnimationWidget(widget, data) {
  const frameIndex = selectFirst("input", widget).valueAsNumber;
  selectAll(".layer", widget).forEach((layer, layerIndex) => {
    const markupByFrame = data.layers[layerIndex]; // null for a layer that never changes
    if (markupByFrame) layer.innerHTML = markupByFrame[frameIndex];
  });
  return data.captions[frameIndex];
}

for (const widget of selectAll(".toy")) {
  const data = JSON.parse(widget.dataset.toy);
  const updateWidget = widget.matches(".film") ? updateAnimationWidget : updateModelWidget;
  const caption = selectFirst("output", widget);
  const setCaption = (text) => caption.replaceChildren(...protectFromWrapping(text));
  setCaption(caption.textContent);
  widget.addEventListener("input", () => setCaption(updateWidget(widget, data)));
}
