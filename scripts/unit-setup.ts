// Runs before each file of unit tests. Files share a process, and none may inherit another's clock or environment.
import { vi } from "vitest";

vi.useRealTimers();
vi.unstubAllEnvs();
vi.unstubAllGlobals();
