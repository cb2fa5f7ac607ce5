import {
  type AgentSession,
  createAgentSession,
  DefaultResourceLoader,
  SessionManager,
  SettingsManager,
  type ToolDefinition,
} from "@earendil-works/pi-coding-agent";
import type { UsableModel } from "./models.ts";

const BUILT_IN_TOOLS = ["read", "bash", "powershell", "edit", "write", "grep", "find", "ls"];

export interface SessionFolders {
  projectRoot: string;
  agentFolder: string;
}

interface Options extends SessionFolders, UsableModel {
  file: string;
  instructions: string;
  tools: ToolDefinition[];
}

/** Pi with nothing of its own: no built-in tool, and nothing read or run from the project or from Pi's folder (A4). */
export async function createLockedSession(options: Options): Promise<AgentSession> {
  const { projectRoot, agentFolder, runtime, model, file, instructions, tools } = options;
  const settingsManager = SettingsManager.inMemory(
    {
      // Warming spends money while nobody is there.
      cacheWarming: "off",
      // With Pi's fixed sizes a small model never compacts, and is left no room to answer.
      compaction: {
        reserveTokens: Math.min(16_384, Math.floor(model.contextWindow / 4)),
        keepRecentTokens: Math.min(20_000, Math.floor(model.contextWindow / 8)),
      },
      retry: { maxRetries: 2, baseDelayMs: 1_000 },
      steeringMode: "all",
      // The daemon has scaled them already.
      images: { autoResize: false },
    },
    { projectTrusted: false },
  );
  const resourceLoader = new DefaultResourceLoader({
    cwd: agentFolder,
    agentDir: agentFolder,
    settingsManager,
    noExtensions: true,
    noSkills: true,
    noPromptTemplates: true,
    noThemes: true,
    noContextFiles: true,
    // Pi would take a plain `systemPrompt` that names a file for that file's content.
    systemPromptOverride: () => instructions,
    appendSystemPrompt: [],
  });
  await resourceLoader.reload();
  const { session } = await createAgentSession({
    cwd: projectRoot,
    agentDir: agentFolder,
    modelRuntime: runtime,
    model,
    settingsManager,
    resourceLoader,
    sessionManager: SessionManager.open(file, undefined, projectRoot),
    customTools: tools,
    noTools: "builtin",
    excludeTools: BUILT_IN_TOOLS.filter((name) => !tools.some((tool) => tool.name === name)),
  });
  return session;
}
