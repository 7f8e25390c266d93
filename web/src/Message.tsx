export function Message({ kind, text }: { kind: "error" | "warning"; text: string | undefined }) {
  if (text === undefined) return null;
  return (
    <p class={`message ${kind}`} role={kind === "error" ? "alert" : "note"}>
      {text}
    </p>
  );
}
