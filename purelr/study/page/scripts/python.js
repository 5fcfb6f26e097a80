// Loads Pyodide on first use, and sends it one request at a time.
//
// Pyodide runs in a Web Worker (worker.js), so the page never blocks. Before student code runs, the
// worker sets a watchdog timer here. If the timer expires, the worker is terminated, and the next
// request starts a new one.

const DEFAULT_WATCHDOG_SECONDS = 90; // for purelr's own code; enough on a slow phone
const DOWNLOAD_IDLE_TIMEOUT_SECONDS = 30;
const PYODIDE_MANIFEST = readEmbeddedJson("pyodide"); // RemoteFile or EmbeddedFile in pyodide.py

// The worker gave no response. `kind` is "timeout", "crashed", or "missing" if it could not start.
class PythonFailure extends Error {
  constructor(kind, message = "") {
    super(message);
    this.kind = kind;
  }
}

// Return the embedded purelr.pyz as a Blob.
const readZipapp = () => new Blob([decodeBase64(readEmbeddedJson("purelr-pyz"))]);

// Return a Blob with the content of a file that was gzipped and then encoded in Base64.
async function decompressEmbeddedFile(base64) {
  const compressedStream = new Blob([decodeBase64(base64)]).stream();
  return new Response(compressedStream.pipeThrough(new DecompressionStream("gzip"))).blob();
}

// Return the Blob at `url`. Abort if no data arrives for DOWNLOAD_IDLE_TIMEOUT_SECONDS.
async function fetchBlob(url) {
  const abortController = new AbortController();
  let idleTimer;
  function restartIdleTimer() {
    clearTimeout(idleTimer);
    idleTimer = setTimeout(
      () => abortController.abort(Error("no answer came")),
      DOWNLOAD_IDLE_TIMEOUT_SECONDS * 1000,
    );
  }
  const activityMonitor = new TransformStream({
    transform(chunk, streamController) {
      restartIdleTimer();
      streamController.enqueue(chunk);
    },
  });
  restartIdleTimer();
  const response = await fetch(url, { signal: abortController.signal });
  if (!response.ok) throw Error(`${url} gave the error ${response.status}`);
  return new Response(response.body.pipeThrough(activityMonitor)).blob();
}

// Throw if the SHA-256 digest of `blob`, in Base64, differs from `expectedDigest`. The check is
// skipped if `crypto.subtle` is unavailable.
async function verifyDigest(blob, expectedDigest) {
  if (!crypto.subtle) return; // unavailable to a page that is served over plain HTTP
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", await blob.arrayBuffer()));
  if (btoa(String.fromCharCode(...digest)) !== expectedDigest) {
    throw Error("a file arrived damaged");
  }
}

// Return the Blob for an item of PYODIDE_MANIFEST, from the page itself or from the network.
async function loadPyodideFile({ packed, url, sha256 }) {
  if (packed) return decompressEmbeddedFile(packed);
  const blob = await fetchBlob(url);
  await verifyDigest(blob, sha256);
  return blob;
}

// Return an object that maps the name of each file that the worker needs to its Blob.
async function loadWorkerFiles() {
  const entries = await Promise.all(
    PYODIDE_MANIFEST.map(async (file) => [file.name, await loadPyodideFile(file)]),
  );
  return { ...Object.fromEntries(entries), "purelr.pyz": readZipapp() };
}

// Owns the worker, and serializes the requests to it.
class PythonClient {
  #files = null; // cached, so that a restart downloads nothing
  #worker = null;
  #isReady = false;
  #queue = Promise.resolve();

  // Return the response to a RunRequest or CheckRequest (see in_browser.py), or throw a
  // PythonFailure. Until then, `statusContainer` shows a progress message.
  sendRequest(request, statusContainer) {
    const showStatus = (text) =>
      statusContainer.replaceChildren(createElement("p", "waiting", text));
    showStatus(this.#isReady ? "Running…" : "Starting Python. This takes a few seconds…");
    const response = this.#queue.then(async () => {
      await this.#ensureWorkerStarted();
      showStatus("Running…");
      return this.#callWorker({ type: "request", request });
    });
    this.#queue = response.catch(() => {});
    return response;
  }

  // Start the worker in the background, but only if that needs no download.
  preloadWorker() {
    if (!PYODIDE_MANIFEST[0].packed) return;
    this.#queue = this.#queue.then(() => this.#ensureWorkerStarted()).catch(() => {});
  }

  // Start a worker, unless one is running. Throw a PythonFailure of kind "missing" if that fails.
  async #ensureWorkerStarted() {
    if (this.#worker) return;
    try {
      this.#files ??= await loadWorkerFiles();
      const script = encodeURIComponent(readEmbeddedJson("worker"));
      this.#worker = new Worker(`data:text/javascript,${script}`, { type: "module" });
      await this.#callWorker({ type: "start", files: this.#files });
      this.#isReady = true;
    } catch (error) {
      throw new PythonFailure("missing", error.message);
    }
  }

  #terminateWorker() {
    this.#worker.onmessage = this.#worker.onerror = null;
    this.#worker.terminate();
    this.#worker = null;
    this.#isReady = false;
  }

  // Post `message`, and return the worker's result. A crash or a timeout terminates the worker.
  #callWorker(message) {
    return new Promise((resolve, reject) => {
      let watchdogTimer;
      const abortCall = (failure) => {
        clearTimeout(watchdogTimer);
        this.#terminateWorker();
        reject(failure);
      };
      const setWatchdog = (seconds) => {
        clearTimeout(watchdogTimer);
        const delay = (seconds ?? DEFAULT_WATCHDOG_SECONDS) * 1000;
        watchdogTimer = setTimeout(() => abortCall(new PythonFailure("timeout")), delay);
      };
      this.#worker.onerror = (event) => abortCall(new PythonFailure("crashed", event.message));
      this.#worker.onmessage = ({ data }) => {
        if (data.type === "watchdog") {
          setWatchdog(data.seconds);
        } else if (data.type === "error") {
          abortCall(new PythonFailure("crashed", data.message));
        } else {
          clearTimeout(watchdogTimer);
          resolve(data.result);
        }
      };
      setWatchdog();
      this.#worker.postMessage(message);
    });
  }
}

const python = new PythonClient();

// Return the DOM fragment that describes the PythonFailure `error`, from its template in page.html.
// `exerciseName` is added to the suggested command. Rethrow an `error` of any other type.
function renderPythonFailure(error, exerciseName = "") {
  if (!(error instanceof PythonFailure)) throw error;
  const message = cloneTemplate(`python-${error.kind}`);
  selectFirst(".reason", message)?.append(error.message);
  if (exerciseName) selectFirst(".check-command", message)?.append(` --only ${exerciseName}`);
  selectAll(SCROLLABLE_SELECTOR, message).forEach(observeOverflow);
  return message;
}
