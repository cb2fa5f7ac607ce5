export interface DrawerRequests {
  "drawer.stop"(params: { chat: string }): void;
}

export interface DrawerEvents {
  "drawer.listChanged": object;
}
