// What the bin and the plugin cost before they do anything.
import { statSync } from "node:fs";
import { join } from "node:path";
import { builtPlugin } from "../test/support/build";
import { inHost } from "./plugin";
import { inTurns, measureBin, measureNode, percentile, ratio, report } from "./support";

export async function start() {
  const [bare, version] = await inTurns(
    15,
    () => measureNode("-e", "0"),
    () => measureBin("--version"),
  );
  report("`--version` against bare Node", ratio(version, bare), "×", 2.5);
  report("`main.js`", statSync(join(builtPlugin(), "main.js")).size / 1e6, " MB", 1.5);

  const times = await inHost({}, async (host) => {
    const loads: number[] = [];
    while (loads.length < 41) {
      await host.restart();
      loads.push(await host.page.evaluate<number>("app.plugins.loadMs"));
    }
    return loads;
  });
  report("Loading the plugin as the host starts, compiling included", percentile(times, 0.5), " ms", 30);
}
