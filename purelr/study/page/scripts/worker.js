// The Web Worker: starts Pyodide, and forwards each request to in_browser.py.
// The page supplies every file, so the worker never uses the network.
//
// Messages from the page (python.js):
//   { type: "start", files }       `files` maps each file name to a Blob
//   { type: "request", request }   a RunRequest or a CheckRequest
// Messages to the page. A result or an error ends the handling of each message above:
//   { type: "watchdog", seconds }  `seconds` is undefined for the default timeout
//   { type: "result", result }     a RunResponse or a CheckResponse; absent after "start"
//   { type: "error", message }

async function importModuleFromBlob(blob) {
  return import(`data:text/javascript,${encodeURIComponent(await blob.text())}`);
}

// Start Pyodide from `files`, and return the Python function in_browser.dispatch_request.
async function startPyodide(files) {
  const { loadPyodide } = await importModuleFromBlob(files["pyodide.mjs"]);
  const { default: createPyodideModule } = await importModuleFromBlob(files["pyodide.asm.mjs"]);
  // Pyodide fetches its WebAssembly module and its standard library, so serve them from `files`.
  self.fetch = async (url) => {
    const blob = files[String(url).split("/").pop()];
    return new Response(blob, { headers: { "Content-Type": "application/wasm" } });
  };
  const pyodide = await loadPyodide({
    indexURL: "file:///",
    createPyodideModule,
    lockFileContents: await files["pyodide-lock.json"].text(),
  });
  // Importing from the archive itself would compile each module twice.
  pyodide.unpackArchive(await files["purelr.pyz"].arrayBuffer(), "zip", { extractDir: "/app" });
  pyodide.runPython("import sys; sys.path.insert(0, '/app')");
  return pyodide.pyimport("purelr.study.page.in_browser").dispatch_request;
}

const setWatchdog = (seconds) => postMessage({ type: "watchdog", seconds });
let dispatchRequest;

onmessage = async ({ data }) => {
  try {
    if (data.type === "start") {
      dispatchRequest = await startPyodide(data.files);
      postMessage({ type: "result" });
    } else {
      const responseJson = dispatchRequest(JSON.stringify(data.request), setWatchdog);
      postMessage({ type: "result", result: JSON.parse(responseJson) });
    }
  } catch (error) {
    postMessage({ type: "error", message: String(error) });
  }
};
