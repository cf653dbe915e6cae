// A reporter for Mocha. It writes one line of JSON for each test, as node.mjs does.
const { appendFileSync } = require("node:fs");

const file = `${process.env.TODORI_REPORT}.jsonl`;

function write(test, outcome, error) {
  const line = {
    file: test.file ?? test.parent?.file ?? "",
    titles: test.titlePath(),
    outcome,
    detail: String(error?.stack ?? error?.message ?? ""),
    isTest: test.type !== "hook",
    inSetUp: test.type === "hook",
  };
  appendFileSync(file, `${JSON.stringify(line)}\n`);
}

module.exports = function Reporter(runner) {
  appendFileSync(file, "");
  runner.on("pass", (test) => write(test, "passed"));
  runner.on("pending", (test) => write(test, "skipped"));
  runner.on("fail", (test, error) => write(test, "failed", error));
};
