import type { Answer, Question, QuestionEntry } from "../../../model/wire/drawer.ts";
import { Button } from "../../ui/Button.tsx";
import { Input } from "../../ui/form.tsx";
import { answer } from "../actions.ts";

function Choices({ question, give }: { question: Question; give(answer: Answer): void }) {
  const cancel = (
    <Button variant="ghost" onClick={() => give(undefined)}>
      Cancel
    </Button>
  );
  if (question.type === "confirm") {
    return (
      <div className="mt-2 flex gap-1.5">
        <Button variant="primary" onClick={() => give(true)}>
          Yes
        </Button>
        <Button onClick={() => give(false)}>No</Button>
      </div>
    );
  }
  if (question.type === "select") {
    return (
      <div className="mt-2 flex flex-col items-start gap-1">
        {[...new Set(question.options)].map((option) => (
          <button
            key={option}
            type="button"
            onClick={() => give(option)}
            className="wrap-anywhere w-full rounded-md border px-2 py-1 text-left hover:bg-hover"
          >
            {option}
          </button>
        ))}
        {cancel}
      </div>
    );
  }
  return (
    <form className="mt-2 flex gap-1.5" action={(form) => give(String(form.get("answer")))}>
      <Input aria-label={question.title} placeholder={question.placeholder} name="answer" className="flex-1" />
      <Button type="submit" variant="primary">
        OK
      </Button>
      {cancel}
    </form>
  );
}

function outcomeOf({ state, answer: given }: QuestionEntry): string {
  if (state === "cancelled") return "Cancelled";
  return `Answered: ${given === true ? "Yes" : given === false ? "No" : given}`;
}

/** It never takes the focus, so that a key meant for the page cannot answer it. */
export function QuestionCard({ id, entry }: { id: number; entry: QuestionEntry }) {
  const { question, source, state } = entry;
  return (
    <fieldset aria-label={question.title} className="min-w-0 rounded-lg border bg-raised p-2.5">
      <p className="wrap-anywhere font-medium">{question.title}</p>
      {question.type === "confirm" && (
        <p className="wrap-anywhere whitespace-pre-wrap text-muted">{question.message}</p>
      )}
      {state === "open" ? (
        <Choices question={question} give={(given) => answer(id, given)} />
      ) : (
        <p className="wrap-anywhere text-muted">{outcomeOf(entry)}</p>
      )}
      {source && <p className="mt-1.5 truncate text-faint text-xs">{source}</p>}
    </fieldset>
  );
}
