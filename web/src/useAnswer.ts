import { useEffect, useState } from "preact/hooks";

export interface Answer<T> {
  value?: T;
  error?: string;
}

/**
 * The answer to a `question`, which is asked again whenever it is another function. Until that answer has come, the
 * result is empty, so an earlier one is never taken for it.
 */
export function useAnswer<T>(question: (() => Promise<T>) | undefined): Answer<T> {
  const [latest, setLatest] = useState<Answer<T> & { question?: unknown }>({});
  useEffect(() => {
    let isWanted = true;
    const keep = (answer: Answer<T>) => isWanted && setLatest({ ...answer, question });
    question?.().then(
      (value) => keep({ value }),
      (error: Error) => keep({ error: error.message }),
    );
    return () => (isWanted = false);
  }, [question]);
  return latest.question === question ? latest : {};
}
