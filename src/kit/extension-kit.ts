// Members are function properties, not methods: TypeScript compares methods loosely, which would blind conformance.ts.

/** Cards in the drawer. Stop cancels the open ones. */
export interface ExtensionUi {
  notify: (message: string, type?: "info" | "warning" | "error") => void;
  /** False if the person says no or cancels. */
  confirm: (title: string, message: string) => Promise<boolean>;
  /** Undefined if the person cancels. */
  select: (title: string, options: string[]) => Promise<string | undefined>;
  /** Undefined if the person cancels. */
  input: (title: string, placeholder?: string) => Promise<string | undefined>;
}

export interface ExtensionContext {
  ui: ExtensionUi;
  /** The project's folder. */
  cwd: string;
  /** False under `onlythis call`, where every question is cancelled at once. */
  hasUI: boolean;
}

export type ExtensionCommandContext = ExtensionContext;

export interface ExtensionCommand {
  description?: string;
  /** `args` is what the person typed after the command's name. */
  handler: (args: string, ctx: ExtensionCommandContext) => Promise<void>;
}

type RequiredKeys<Schema> = Schema extends { required: readonly (infer Key)[] } ? Key : never;

type ObjectOf<Properties, Required> = {
  [Key in keyof Properties as Key extends Required ? Key : never]: ValueOf<Properties[Key]>;
} & { [Key in keyof Properties as Key extends Required ? never : Key]?: ValueOf<Properties[Key]> };

interface Primitives {
  string: string;
  number: number;
  integer: number;
  boolean: boolean;
  null: null;
}

/** The value that a JSON Schema describes, whether it is written out or made with TypeBox. */
export type ValueOf<Schema> = Schema extends { const: infer Value }
  ? Value
  : Schema extends { enum: readonly (infer Value)[] }
    ? Value
    : Schema extends { anyOf: readonly (infer Member)[] }
      ? ValueOf<Member>
      : Schema extends { properties: infer Properties }
        ? ObjectOf<Properties, RequiredKeys<Schema>>
        : Schema extends { items: infer Item }
          ? ValueOf<Item>[]
          : Schema extends { type: infer Name extends keyof Primitives }
            ? Primitives[Name]
            : unknown;

export interface ExtensionToolResult {
  /** What the model gets. */
  content: ({ type: "text"; text: string } | { type: "image"; data: string; mimeType: string })[];
  /** Pi asks for this field. onlythis does not read it. */
  details: unknown;
  isError?: boolean;
}

export interface ExtensionToolDefinition<Schema extends object = object> {
  name: string;
  label: string;
  description: string;
  /** A JSON Schema for an object. Arguments are checked against it before `execute` runs. */
  parameters: Schema;
  execute: (
    toolCallId: string,
    params: ValueOf<Schema>,
    signal: AbortSignal | undefined,
    onUpdate: ((partial: ExtensionToolResult) => void) | undefined,
    ctx: ExtensionContext,
  ) => Promise<ExtensionToolResult>;
}

export interface ExtensionApi {
  registerCommand: (name: string, command: ExtensionCommand) => void;
  registerTool: <const Schema extends object>(tool: ExtensionToolDefinition<Schema>) => void;
}

export type ExtensionFactory = (api: ExtensionApi) => void | Promise<void>;

/**
 * Gives an extension its types. The result is the default export of a file in `.pi/extensions`.
 *
 * @example
 * export default defineExtension((api) => {
 *   api.registerCommand("hello", { handler: async (name, ctx) => ctx.ui.notify(`Hello, ${name}`) });
 * });
 */
export const defineExtension = (factory: ExtensionFactory): ExtensionFactory => factory;
