// The table's first rows, below the role of each column.

import type { Choice, Findings, Preview } from "../generated/picogp_binding";

const ROLES = ["Target", "Input", "Time", "Not used"] as const;
type Role = (typeof ROLES)[number];

interface Props {
  preview: Preview;
  choice: Choice;
  findings: Findings | undefined;
  onChoice: (choice: Choice) => void;
}

export function Columns({ preview, choice, findings, onChoice }: Props) {
  const { names, hasNumbers, firstRows, rows } = preview;
  const { target, time } = choice;
  const used = findings?.inputs.map(([name]) => name) ?? names.filter((_, it) => hasNumbers[it]);
  const inputs = (choice.inputs ?? used).filter((name) => name !== target && name !== time);
  const roleOf = (name: string): Role =>
    name === target
      ? "Target"
      : name === time
        ? "Time"
        : inputs.includes(name)
          ? "Input"
          : "Not used";

  // The column that had been the target becomes an input.
  function give(name: string, role: Role) {
    const isInput = (it: string) =>
      it === name ? role === "Input" : inputs.includes(it) || (it === target && role === "Target");
    const picksInputs = choice.inputs ?? (role === "Input" || role === "Not used");
    onChoice({
      target: role === "Target" ? name : target,
      time: role === "Time" ? name : time === name ? undefined : time,
      inputs: picksInputs ? names.filter(isInput) : undefined,
      leftOut: undefined,
    });
  }

  return (
    <>
      <p class="quiet">
        The <b>target</b> is what your device is to work out, from the <b>inputs</b> that it can
        read. With a <b>time</b>, it tracks a drift.
      </p>
      <div class="scrolls">
        <table>
          <thead>
            <tr>
              {names.map((name, column) => (
                <th key={column} scope="col" class={roleOf(name) === "Not used" ? "quiet" : ""}>
                  <div>{name}</div>
                  <select
                    aria-label={`Role of ${name}`}
                    class={name === target ? "target" : ""}
                    value={roleOf(name)}
                    onChange={(event) => give(name, event.currentTarget.value as Role)}
                  >
                    {ROLES.map((role) => (
                      // There must always be a target, so it is changed by choosing another.
                      <option key={role} disabled={name === target && role !== "Target"}>
                        {role}
                      </option>
                    ))}
                  </select>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {firstRows.map(([line, cells]) => (
              <tr key={line}>
                {cells.map((cell, column) => (
                  <td key={column}>{cell}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {rows > firstRows.length && <p class="quiet">and {rows - firstRows.length} more</p>}
    </>
  );
}
