/** Calls `onIdle` once nobody has been connected or asked anything for `milliseconds`. */
export class IdleTimer {
  private holds = 0;
  private readonly timer: NodeJS.Timeout;

  constructor(milliseconds: number, onIdle: () => void) {
    this.timer = setTimeout(() => this.holds === 0 && onIdle(), milliseconds).unref();
  }

  /** Starts the wait afresh. */
  touch(): void {
    this.timer.refresh();
  }

  /** Keeps the daemon alive until the function that it gives is called, once. */
  hold(): () => void {
    this.holds++;
    return () => {
      this.holds--;
      this.touch();
    };
  }
}
