// Updates the progress indicators: a dot for each exercise, the totals and the progress bar.

let isProgressUpdateScheduled = false;

// Call renderProgress once in a microtask, however many exercises change in the current task.
function scheduleProgressUpdate() {
  if (isProgressUpdateScheduled) return;
  isProgressUpdateScheduled = true;
  queueMicrotask(() => {
    isProgressUpdateScheduled = false;
    renderProgress();
  });
}

// Return the `data-state` of the exercise's dot: "passed", "begun" or "new".
function getProgressState(exercise) {
  if (exercise.status === "passed") return "passed";
  return exercise.editor.isModified ? "begun" : "new";
}

// Update the progress dots, the passed counts and the progress bars from the exercises' statuses.
function renderProgress() {
  const states = new Map(exercises.map((exercise) => [exercise.name, getProgressState(exercise)]));
  const countPassed = (names) => names.filter((name) => states.get(name) === "passed").length;
  for (const dot of selectAll("[data-mark]")) dot.dataset.state = states.get(dot.dataset.mark);
  for (const dotGroup of selectAll(".marks")) {
    const names = selectAll("[data-mark]", dotGroup).map((dot) => dot.dataset.mark);
    dotGroup.ariaLabel = `${countPassed(names)} of ${names.length} passed`;
  }
  const passedCount = countPassed([...states.keys()]);
  for (const label of selectAll(".total")) {
    label.textContent = `${passedCount} of ${exercises.length} passed`;
  }
  for (const progressBar of selectAll("progress")) progressBar.value = passedCount;
}
