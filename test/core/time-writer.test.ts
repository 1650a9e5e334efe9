import fc from "fast-check";
import { expect, it } from "vitest";
import { clockFor } from "@/lib/core/values/clock";
import { Output } from "@/lib/core/values/output";
import { TimeWriter } from "@/lib/core/values/time-writer";

// Among them the end of a day, a change of the clocks, and Liberia's change of an offset that had seconds.
const minutes = ["2026-03-01 09:05", "2026-03-01T09:06", "2026/03/01 24:00", "2026-03-29 01:59", "1972-01-07 00:44"];
const seconds = [":00", ":07", ":29", ":31", ":59", ":60", ":5x", ".07", ":7 "];
const fractions = ["", "", ".5", ".0", ",5", ";5", ".x", ".120", ".000", ".123456", ".1234567", ":123", ":456"];
const endings = ["", "", "Z", "A", " +0800", " -0800", " +0530", " +08:00", " -08:00", " AM", " PM", " UTC", ":789"];
const parts = [minutes, seconds, fractions, endings];

function writtenBy(writer, cell) {
  const [source, out] = [Buffer.from(`1,${cell},2`), new Output(64)];
  out.text("1,");
  return writer.write(source, 2, source.length - 2, out) && [out.written().toString(), writer.seconds, writer.micros];
}

it.each(["UTC", "Europe/Berlin", "Africa/Monrovia"])("writes a time in %s whatever came before it", (zone) => {
  const clock = clockFor(zone, Date.UTC(2026, 0));
  const newWriter = () => new TimeWriter(false, clock, {}, undefined);
  // Each time differs from the one before in one part, as those of a file mostly do.
  const change = fc.tuple(fc.constantFrom(0, 1, 1, 1, 2, 3), fc.nat(1000));
  fc.assert(
    fc.property(fc.boolean(), fc.array(change, { minLength: 30, maxLength: 60 }), (inBrackets, changes) => {
      const [writer, time] = [newWriter(), parts.map(([first]) => first)];
      const cells = changes.map(([part, choice]) => {
        time[part] = parts[part][choice % parts[part].length];
        return inBrackets ? `[${time.join("")}]` : time.join("");
      });
      expect(cells.map((cell) => writtenBy(writer, cell))).toEqual(cells.map((cell) => writtenBy(newWriter(), cell)));
    }),
    { seed: 1, numRuns: 600 },
  );
});
