import { CircleAlert, type LucideIcon } from "lucide-react";
import { Component, type ReactNode, Suspense } from "preact/compat";
import { type Failure, toFailure } from "../../model/errors.ts";
import { Button } from "./Button.tsx";

interface EmptyStateProps {
  icon?: LucideIcon;
  title: string;
  /** What to do next. */
  children?: ReactNode;
  /** Buttons that do it. */
  actions?: ReactNode;
}

export function EmptyState({ icon: Icon, title, children, actions }: EmptyStateProps) {
  return (
    <div className="flex h-full min-h-0 flex-1 flex-col items-center justify-center gap-1.5 p-6 text-center">
      {Icon && <Icon size={22} className="mb-1.5 text-faint" />}
      <p className="wrap-anywhere font-medium">{title}</p>
      {children && <div className="wrap-anywhere max-w-sm text-balance text-faint">{children}</div>}
      {actions && <div className="mt-2.5 flex flex-wrap justify-center gap-2">{actions}</div>}
    </div>
  );
}

/** Holds a part that loads on demand, so that neither its wait nor its fault takes the rest of the app with it. */
export class Boundary extends Component<{ children: ReactNode; meanwhile?: ReactNode }, { failure?: Failure }> {
  override state: { failure?: Failure } = {};

  static override getDerivedStateFromError(error: unknown) {
    return { failure: toFailure(error) };
  }

  override render() {
    const { failure } = this.state;
    if (!failure) return <Suspense fallback={this.props.meanwhile}>{this.props.children}</Suspense>;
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
