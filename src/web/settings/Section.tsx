import type { ReactNode } from "react";

interface SectionProps {
  title: string;
  about?: ReactNode;
  /** A control beside the title. */
  control?: ReactNode;
  children?: ReactNode;
}

export function Section({ title, about, control, children }: SectionProps) {
  return (
    <section aria-label={title} className="space-y-2 py-4 first:pt-0 last:pb-0">
      <div className="flex items-center gap-4">
        <div className="min-w-0 flex-1">
          <h3 className="font-medium">{title}</h3>
          {about && <p className="text-faint text-xs">{about}</p>}
        </div>
        {control}
      </div>
      {children}
    </section>
  );
}

export function Rows({ children }: { children: ReactNode }) {
  return (
    <ul className="divide-y rounded-md border *:flex *:h-9 *:items-center *:gap-2 *:pr-1 *:pl-2.5 empty:hidden">
      {children}
    </ul>
  );
}
