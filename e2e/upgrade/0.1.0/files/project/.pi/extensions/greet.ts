export default (api) => api.registerCommand("greet", { handler: async (_, ctx) => ctx.ui.notify("Hello") });
