import { CircleAlert } from "lucide-react";
import { Component, type ReactNode, Suspense } from "react";
import { type Failure, toFailure } from "../../model/errors.ts";
import { Button } from "./Button.tsx";
import { EmptyState } from "./EmptyState.tsx";

/** Holds a part that loads on demand, so that neither its wait nor its fault takes the rest of the app with it. */
export class Boundary extends Component<{ children: ReactNode }, { failure?: Failure }> {
  override state: { failure?: Failure } = {};

  static getDerivedStateFromError(error: unknown) {
    return { failure: toFailure(error) };
  }

  override render() {
    const { failure } = this.state;
    if (!failure) return <Suspense>{this.props.children}</Suspense>;
    return (
      <EmptyState
        icon={CircleAlert}
        title="This could not be shown"
        actions={<Button onClick={() => location.reload()}>Reload</Button>}
      >
        {failure.message}
      </EmptyState>
    );
  }
}
