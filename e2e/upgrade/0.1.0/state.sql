PRAGMA auto_vacuum = 2;
PRAGMA journal_mode = wal;
PRAGMA user_version = 1;
BEGIN;
CREATE TABLE records (scope TEXT, key TEXT, value TEXT NOT NULL, PRIMARY KEY (scope, key)) WITHOUT ROWID;
INSERT INTO records VALUES ('baseline', '', '{"since":1798893566436,"complete":true}');
INSERT INTO records VALUES ('baseline', '{{folder}}/library', '{"since":1798893566573,"complete":true}');
INSERT INTO records VALUES ('chats', 'launch-chat', '{"id":"launch-chat","settings":{"mode":"build","model":null,"agent":null,"budget":{"dollars":2,"turns":25},"fence":[{"pointer":{"kind":"page","path":"menu.md"},"label":"menu.md"},{"pointer":{"kind":"section","path":"plan.md","heading":["Budget"]},"label":"Budget"}]},"startedAt":1798893568284,"title":"Which pie?","updatedAt":1798893568302,"dollars":0,"calls":["0c4132fe-b812-44e0-820a-ea6baadbfbbd"]}');
INSERT INTO records VALUES ('conflict', 'ship-day', '{"id":"ship-day","path":"plan.md","base":"Monday","mine":"Friday","theirs":"Tuesday","at":26,"version":"d1c30a269938"}');
INSERT INTO records VALUES ('fence', 'since', '1798893569428');
INSERT INTO records VALUES ('grant', '{{folder}}/pictures/logo.svg', 'true');
INSERT INTO records VALUES ('host', 'example.org', 'true');
INSERT INTO records VALUES ('known', '.private/pay.md', 'true');
INSERT INTO records VALUES ('pointers', 'fence', '[{"kind":"page","path":"menu.md"},{"kind":"passage","path":"plan.md","version":"d1c30a269938","from":{"line":15},"to":{"line":15}},{"kind":"section","path":"plan.md","heading":["Budget"]},{"kind":"cards","path":"map.canvas","ids":["hall"]}]');
INSERT INTO records VALUES ('pointers', 'offers', '[{"kind":"passage","path":".private/pay.md","version":"3cc859cd0b86","from":{"line":3},"to":{"line":3}}]');
INSERT INTO records VALUES ('root', '{{folder}}/library', '{"name":"library","writable":true}');
INSERT INTO records VALUES ('trust', 'files', '[["{{folder}}/project/.pi/extensions/greet.ts","4893d513ffc3bc0b90809503928d39787d984c9e679a90814689d20a7e242154"]]');
INSERT INTO records VALUES ('viewport', 'map.canvas', '{"x":40,"y":-25,"zoom":0.75}');
CREATE TABLE documents (id INTEGER PRIMARY KEY AUTOINCREMENT, path TEXT NOT NULL, version TEXT, stamp TEXT);
INSERT INTO documents VALUES (1, 'stock.md', '4babeb6584b2', '9988677:2469:1798893569484526409:1798893569484526409');
INSERT INTO documents VALUES (2, 'scrap.md', NULL, NULL);
INSERT INTO documents VALUES (3, 'plan.md', 'f9750bdb35b2', '9988640:201:1798893569443000078:1798893569460526408');
INSERT INTO documents VALUES (4, '//trash/08f5f05b-9738-4c53-9543-3a00e69e7d88/content/old.md', '8a98c4f1e882', '9988644:29:1798893565573584958:1798893565573584958');
INSERT INTO documents VALUES (5, 'notes/speech.md', '59a4c58351e6', '9988643:36:1798893565573502012:1798893567288526342');
INSERT INTO documents VALUES (6, 'menu.md', '2918ba963cf2', '9988689:64:1798893569319999933:1798893569340526404');
INSERT INTO documents VALUES (7, '{{folder}}/library/venues.md', '09b8c474291b', '9988641:33:1798893566907999992:1798893566920526331');
INSERT INTO documents VALUES (8, 'notes/tasks.md', '73dfd4545375', '9996546:68:1798893567104526337:1798893567104526337');
INSERT INTO documents VALUES (9, 'spare.md', NULL, NULL);
INSERT INTO documents VALUES (10, 'map.canvas', 'acfff9fb3c98', '9988682:602:1798893567269000053:1798893567284526342');
INSERT INTO documents VALUES (11, 'blank.md', 'e3b0c44298fc', '9988642:0:1798893567372999906:1798893567388526345');
INSERT INTO documents VALUES (12, '.private/pay.md', '3cc859cd0b86', '9988647:46:1798893565573650882:1798893565573650882');
CREATE INDEX documents_by_path ON documents (path);
CREATE INDEX documents_by_version ON documents (version);
CREATE TABLE copies (document INTEGER PRIMARY KEY, copy_at INTEGER NOT NULL, body BLOB NOT NULL);
INSERT INTO copies VALUES (1, 0, X'85D0390AC2501440D13EAB7860ADF8C668ED125C81C347C148C024BA7D3B3BB9FDA9CE4A8EF3787974DD5A0EAFD3DC44E53E0ED749E64F1BDE4DCEC3D2E4B9DCA6CD4F180A4711281245A1E851EC50EC51E89609AF2AB72ABF2AC72ACF2AD72ADF2AE72AEF1AEF1AEF1AEF1AEF1AEF1AEF1AEF1AEF1AEF1AEF3AEF3AEF3AEF3AEF3AEF3AEF3AEF3AEF3AEF3AEF06EF06EF06EF06EF06EF06EF06EF06EF06EF06EF26EF26EF26EF26EF26EF26EF26EF26EF26EF26EF16EF16EF16EF16EF16EF16EF16EF16EF16EF16EFF6FF77BF');
INSERT INTO copies VALUES (2, 0, X'5356084E2E4A2CE0E2F2CB2FC9C8CC4B5728C957C84E4D2DD0E30200');
INSERT INTO copies VALUES (3, 0, X'258CB10A02311044FBFD8A81F4C71536B6362228880857875C30C1B809D9E4C4BF77EFAE1BDECC1B83ABEDEC024AB24C34794888059971CB3CDBDF40640C4E7D7EF946F40C1EC1A60497A5090EE3A8FD5DB3AFB2311C57A2C623CA5B76A1D4C83A401448CA5FEDD79BC5F2463E7AB72BE7EEF594E8C24B6C1E4D472EE45807FA03');
INSERT INTO copies VALUES (4, 0, X'5356F0CF4951C84C494D2CE6E2F2C82C4A554854484ACCC9C9CFCFD3E30200');
INSERT INTO copies VALUES (5, 0, X'5356082E484D4DCEE0E20AC948CCCB56A8CC2F5548CCC95148CB2F5248CECFCDCC4BD7E30200');
INSERT INTO copies VALUES (6, 0, X'5356F04DCD2BE5E20ACE2F2DD05128C948CD5328C84CD553084E4D55888E4E294A4C2B898DD5E30200');
INSERT INTO copies VALUES (7, 0, X'5356084BCD2B4D2DE6E20AC94855C848CCC951284E4D2C295648CD4CCF28A9D4E30200');
INSERT INTO copies VALUES (8, 0, X'0300');
INSERT INTO copies VALUES (9, 0, X'0300');
INSERT INTO copies VALUES (10, 0, X'0300');
INSERT INTO copies VALUES (11, 0, X'0300');
INSERT INTO copies VALUES (12, 0, X'53560848ACE4E20AC94855484ACC4B51484F2D2956303630D0838825E7E76743C48C4C816200');
CREATE TABLE conversations (
    id TEXT PRIMARY KEY, kind TEXT NOT NULL, client TEXT NOT NULL, started_at INTEGER NOT NULL, folder TEXT,
    looked_at INTEGER NOT NULL, told_at INTEGER NOT NULL
  ) WITHOUT ROWID;
INSERT INTO conversations VALUES ('195bcf78-6c22-47e5-83b5-385b8bb7a88b', 'mcp', 'planner', 1798893566772, '{{folder}}/project', 0, 0);
INSERT INTO conversations VALUES ('launch-chat', 'drawer', 'drawer', 1798893568284, NULL, 26, 26);
INSERT INTO conversations VALUES ('outside', 'outside', 'Outside', 0, NULL, 0, 0);
INSERT INTO conversations VALUES ('person', 'person', 'You', 0, NULL, 0, 0);
CREATE TABLE receipts (
    id INTEGER PRIMARY KEY AUTOINCREMENT, at INTEGER NOT NULL, conversation TEXT NOT NULL, tool TEXT NOT NULL,
    kind TEXT NOT NULL, call_id TEXT, path TEXT, pointers TEXT, refusal TEXT, note TEXT, served TEXT,
    served_size INTEGER, undoes TEXT, undone_by INTEGER, outside_fence INTEGER
  );
INSERT INTO receipts VALUES (1, 1798893566795, '195bcf78-6c22-47e5-83b5-385b8bb7a88b', 'file_read', 'read', '4a2cbe0f-0094-4ecd-81fc-1c926c05ef24', 'plan.md', '[{"kind":"page","path":"plan.md"}]', NULL, NULL, '5wQnBKbpXgxc-18RiVuy4nnOyqPjbfd-aSYvFvXSjgE', 219, NULL, NULL, NULL);
INSERT INTO receipts VALUES (2, 1798893566809, '195bcf78-6c22-47e5-83b5-385b8bb7a88b', 'file_read', 'read', 'df913c92-5185-4185-99db-e07af47068ad', 'stock.md', '[{"kind":"page","path":"stock.md"}]', NULL, NULL, 'djxyxZjg3LgNdWFNyFYKujEZQNl2coZOX50-jrm4-t8', 2499, NULL, NULL, NULL);
INSERT INTO receipts VALUES (3, 1798893566823, '195bcf78-6c22-47e5-83b5-385b8bb7a88b', 'link_read', 'read', 'fa9d04d8-f5e1-43f4-90f3-2f6c5ad61b66', 'menu.md', '[{"kind":"page","path":"menu.md"}]', NULL, NULL, '65xcgJYQ-clcJv-9gm7R3AC3nG8Zgkz20kKyy2150vM', 145, NULL, NULL, NULL);
INSERT INTO receipts VALUES (4, 1798893566833, '195bcf78-6c22-47e5-83b5-385b8bb7a88b', 'file_patch', 'refusal', 'd37d7ff1-dfed-4d6a-a50f-1cb7550bf0e2', 'plan.md', '[{"kind":"page","path":"plan.md"}]', '{"code":"NO_MATCH","message":"`old` matches nothing, so nothing was changed. Copy the text exactly."}', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO receipts VALUES (5, 1798893566844, '195bcf78-6c22-47e5-83b5-385b8bb7a88b', 'file_patch', 'change', NULL, 'plan.md', '[{"kind":"page","path":"plan.md"}]', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO receipts VALUES (6, 1798893566864, '195bcf78-6c22-47e5-83b5-385b8bb7a88b', 'receipt_write', 'note', '9efd32b1-19a7-47e3-8ed8-b02de1d9c2b9', 'plan.md', '[{"kind":"page","path":"plan.md"}]', NULL, 'The hall is taken on Monday.
So the day moved.', NULL, NULL, NULL, NULL, NULL);
INSERT INTO receipts VALUES (7, 1798893566879, 'person', 'undo', 'change', NULL, NULL, NULL, NULL, 'Undid part of receipt 5.', NULL, NULL, '[]', NULL, NULL);
INSERT INTO receipts VALUES (8, 1798893566891, '195bcf78-6c22-47e5-83b5-385b8bb7a88b', 'file_patch', 'change', NULL, 'stock.md', '[{"kind":"page","path":"stock.md"}]', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO receipts VALUES (9, 1798893566902, 'person', 'undo', 'change', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '[8]', 10, NULL);
INSERT INTO receipts VALUES (10, 1798893566910, 'person', 'undo', 'change', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '[9]', NULL, NULL);
INSERT INTO receipts VALUES (11, 1798893566922, '195bcf78-6c22-47e5-83b5-385b8bb7a88b', 'file_patch', 'change', NULL, '{{folder}}/library/venues.md', '[{"kind":"page","path":"{{folder}}/library/venues.md"}]', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO receipts VALUES (12, 1798893566935, '195bcf78-6c22-47e5-83b5-385b8bb7a88b', 'file_write', 'change', NULL, 'notes/tasks.md', '[{"kind":"page","path":"notes/tasks.md"}]', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO receipts VALUES (13, 1798893566949, '195bcf78-6c22-47e5-83b5-385b8bb7a88b', 'file_write', 'change', NULL, 'spare.md', '[{"kind":"page","path":"spare.md"}]', NULL, NULL, NULL, NULL, NULL, 14, NULL);
INSERT INTO receipts VALUES (14, 1798893566958, 'person', 'undo', 'change', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '[13]', NULL, NULL);
INSERT INTO receipts VALUES (15, 1798893567009, '195bcf78-6c22-47e5-83b5-385b8bb7a88b', 'canvas_edit', 'change', NULL, 'map.canvas', '[{"kind":"cards","path":"map.canvas","ids":["door","stage","bar","tent","speech","hall"]}]', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO receipts VALUES (16, 1798893567026, '195bcf78-6c22-47e5-83b5-385b8bb7a88b', 'canvas_edit', 'change', NULL, 'map.canvas', '[{"kind":"cards","path":"map.canvas","ids":["bar"]}]', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO receipts VALUES (17, 1798893567037, '195bcf78-6c22-47e5-83b5-385b8bb7a88b', 'canvas_edit', 'change', NULL, 'map.canvas', '[{"kind":"page","path":"map.canvas"}]', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO receipts VALUES (18, 1798893567048, 'person', 'edit', 'change', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO receipts VALUES (19, 1798893567060, '195bcf78-6c22-47e5-83b5-385b8bb7a88b', 'canvas_list', 'read', 'd1e5acd9-cb6c-4f34-b7e6-e624f53552b6', 'map.canvas', '[{"kind":"page","path":"map.canvas"}]', NULL, NULL, 'Nhr6qVZQkGxcNmkIOU8mlay9R0OApsnVO4smljbb050', 290, NULL, NULL, NULL);
INSERT INTO receipts VALUES (20, 1798893567072, 'person', 'typing', 'change', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO receipts VALUES (21, 1798893567128, 'outside', 'outside', 'change', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO receipts VALUES (22, 1798893567282, 'person', 'move', 'change', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO receipts VALUES (23, 1798893567336, 'outside', 'outside', 'change', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO receipts VALUES (24, 1798893567377, 'person', 'delete', 'change', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO receipts VALUES (25, 1798893567387, 'person', 'create', 'change', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO receipts VALUES (26, 1798893567409, '195bcf78-6c22-47e5-83b5-385b8bb7a88b', 'canvas_pull', 'read', '34f6d92c-768b-4417-b9c8-1f8b7fb429f9', 'notes/speech.md', '[{"kind":"page","path":"notes/speech.md"}]', NULL, NULL, 'a_dsCGP3GmaaWnAcMcWZsAPtQlrO6WjviCqoZpQaDcU', 188, NULL, NULL, NULL);
INSERT INTO receipts VALUES (27, 1798893568296, 'launch-chat', 'message', 'read', NULL, 'menu.md', '[{"kind":"page","path":"menu.md"},{"kind":"section","path":"plan.md","heading":["Budget"]}]', NULL, NULL, 'nik5lkuqFidLpxn4_JkYkaPT0X84DSbxgU2GBakPktI', 590, NULL, NULL, NULL);
INSERT INTO receipts VALUES (28, 1798893569191, 'launch-chat', 'knowledge_query', 'read', NULL, 'menu.md', '[{"kind":"passage","path":"menu.md","version":"62102a20cbf7","from":{"line":3},"to":{"line":3}}]', NULL, NULL, 'dIE4fcDijqHVYQ-eEOiz6FaJPEcjvcQ5kkOcHATCE8Y', 121, NULL, NULL, NULL);
INSERT INTO receipts VALUES (29, 1798893569244, 'launch-chat', 'file_read', 'refusal', NULL, 'stock.md', '[{"kind":"page","path":"stock.md"}]', '{"code":"OUTSIDE_FENCE","message":"All of stock.md is outside the fence that the person has set. You may use: onlythis://project/menu.md onlythis://project/plan.md#heading=Budget Ask the person to add it to the chat, or to lift the fence."}', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO receipts VALUES (30, 1798893569291, 'launch-chat', 'file_read', 'read', NULL, 'menu.md', '[{"kind":"page","path":"menu.md"}]', NULL, NULL, '2rIKFDf2B6gUPpQxHQ9vuUSXV3LMm5LrKeoosGypxZw', 105, NULL, NULL, NULL);
INSERT INTO receipts VALUES (31, 1798893569334, 'launch-chat', 'file_patch', 'change', NULL, 'menu.md', '[{"kind":"page","path":"menu.md"}]', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO receipts VALUES (32, 1798893569440, 'person', 'typing', 'change', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO receipts VALUES (33, 1798893569508, 'outside', 'outside', 'change', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1);
CREATE INDEX receipts_by_conversation ON receipts (conversation);
CREATE INDEX receipts_by_path ON receipts (path) WHERE path IS NOT NULL;
CREATE INDEX receipts_by_call ON receipts (call_id) WHERE call_id IS NOT NULL;
CREATE TABLE changes (
    id INTEGER PRIMARY KEY AUTOINCREMENT, at INTEGER NOT NULL, receipt INTEGER, call_id TEXT, document INTEGER,
    path TEXT NOT NULL, moved_from TEXT, before TEXT, after TEXT, summary TEXT NOT NULL, typed INTEGER NOT NULL,
    erased INTEGER NOT NULL, pending INTEGER, unseen TEXT, patch BLOB, board BLOB
  );
INSERT INTO changes VALUES (1, 1798893566845, 5, 'ca699753-e275-4f2c-9482-0d3f706b2c39', 3, 'plan.md', NULL, 'effad3e4bbdd', 'a3876417c2e8', '+3 −3 lines', 20, 13, NULL, '[1,-1,1]', '[{"at":26,"remove":"Monday","insert":"Tuesday"},{"at":80,"remove":"90","insert":"120"},{"at":158,"remove":"choir","insert":"brass band"}]', NULL);
INSERT INTO changes VALUES (2, 1798893566879, 7, '93295faf-e3ae-43d3-b6f2-a62b12bab79d', 3, 'plan.md', NULL, 'a3876417c2e8', 'd1c30a269938', '+1 −1 lines', 2, 3, NULL, NULL, '[{"at":81,"remove":"120","insert":"90"}]', NULL);
INSERT INTO changes VALUES (3, 1798893566891, 8, '4447b268-9d73-498b-a49b-4abef0ed70f4', 1, 'stock.md', NULL, '026f31ffdd1a', 'e3bcee72b737', '+1 −1 lines', 3, 6, NULL, '[1]', '[{"at":229,"remove":"twelve","insert":"ten"}]', NULL);
INSERT INTO changes VALUES (4, 1798893566902, 9, '73b880fb-61f1-4609-a647-cae13de4112c', 1, 'stock.md', NULL, 'e3bcee72b737', '026f31ffdd1a', '+1 −1 lines', 6, 3, NULL, NULL, '[{"at":229,"remove":"ten","insert":"twelve"}]', NULL);
INSERT INTO changes VALUES (5, 1798893566910, 10, '8e0ea7d2-fda4-431f-921c-7394fff22986', 1, 'stock.md', NULL, '026f31ffdd1a', 'e3bcee72b737', '+1 −1 lines', 3, 6, NULL, NULL, '[{"at":229,"remove":"twelve","insert":"ten"}]', NULL);
INSERT INTO changes VALUES (6, 1798893566922, 11, '01516505-13f7-401f-aa48-23b63c323f0d', 7, '{{folder}}/library/venues.md', NULL, '129b786bc780', '09b8c474291b', '+1 −1 lines', 6, 6, NULL, '[1]', '[{"at":25,"remove":"eighty","insert":"ninety"}]', NULL);
INSERT INTO changes VALUES (7, 1798893566936, 12, '27366c3a-5816-4858-8862-77f99617ef68', 8, 'notes/tasks.md', NULL, NULL, '6f9a6b9c0bdb', 'created, +4 −0 lines', 48, 0, NULL, NULL, '[{"at":0,"remove":"","insert":"# Tasks\n\n- [ ] Book the van\n- [ ] Print posters\n"}]', NULL);
INSERT INTO changes VALUES (8, 1798893566949, 13, '050af7b3-f8e5-42f9-91b0-845348d41443', 9, 'spare.md', NULL, NULL, '38e9f398e24a', 'created, +1 −0 lines', 8, 0, NULL, NULL, '[{"at":0,"remove":"","insert":"# Spare\n"}]', NULL);
INSERT INTO changes VALUES (9, 1798893566959, 14, '3174fa27-be82-4548-bc1f-54d7f20e94f7', 9, 'spare.md', NULL, '38e9f398e24a', NULL, 'deleted', 0, 8, NULL, NULL, '[{"at":0,"remove":"# Spare\n","insert":""}]', NULL);
INSERT INTO changes VALUES (10, 1798893567010, 15, 'caf14f50-0245-4790-b4ff-46203785a484', 10, 'map.canvas', NULL, NULL, '188cc3aaecae', 'created, 5 cards added, 1 frame added, 1 edge added', 657, 0, NULL, NULL, '[{"at":0,"remove":"","insert":"{\n\t\"nodes\":[\n\t\t{\"id\":\"door\",\"type\":\"text\",\"text\":\"Door\",\"x\":510,\"y\":140,\"width\":160,\"height\":50},\n\t\t{\"id\":\"stage\",\"type\":\"text\",\"text\":\"Stage\",\"x\":510,\"y\":258,\"width\":160,\"height\":50},\n\t\t{\"id\":\"bar\",\"type\":\"text\",\"text\":\"Bar\",\"x\":0,\"y\":0,\"width\":160,\"height\":50},\n\t\t{\"id\":\"tent\",\"type\":\"text\",\"text\":\"Tent\",\"x\":210,\"y\":0,\"width\":160,\"height\":50},\n\t\t{\"id\":\"speech\",\"type\":\"file\",\"file\":\"draft.md\",\"x\":0,\"y\":100,\"width\":420,\"height\":400},\n\t\t{\"id\":\"hall\",\"type\":\"group\",\"x\":470,\"y\":100,\"width\":240,\"height\":248,\"label\":\"Hall\"}\n\t],\n\t\"edges\":[\n\t\t{\"id\":\"a6b80fc64898e3d4\",\"fromNode\":\"door\",\"fromSide\":\"bottom\",\"toNode\":\"stage\",\"toSide\":\"top\",\"label\":\"aisle\"}\n\t]\n}"}]', '[{"on":"card","id":"door","before":null,"after":{"id":"door","type":"text","text":"Door","x":510,"y":140,"width":160,"height":50}},{"on":"card","id":"stage","before":null,"after":{"id":"stage","type":"text","text":"Stage","x":510,"y":258,"width":160,"height":50}},{"on":"card","id":"bar","before":null,"after":{"id":"bar","type":"text","text":"Bar","x":0,"y":0,"width":160,"height":50}},{"on":"card","id":"tent","before":null,"after":{"id":"tent","type":"text","text":"Tent","x":210,"y":0,"width":160,"height":50}},{"on":"card","id":"speech","before":null,"after":{"id":"speech","type":"file","file":"draft.md","x":0,"y":100,"width":420,"height":400}},{"on":"card","id":"hall","before":null,"after":{"id":"hall","type":"group","x":470,"y":100,"width":240,"height":248,"label":"Hall"}},{"on":"edge","id":"a6b80fc64898e3d4","before":null,"after":{"id":"a6b80fc64898e3d4","fromNode":"door","fromSide":"bottom","toNode":"stage","toSide":"top","label":"aisle"}}]');
INSERT INTO changes VALUES (11, 1798893567026, 16, '9c7ade73-ec3e-4d92-800a-b7fd5111ac46', 10, 'map.canvas', NULL, '188cc3aaecae', 'e1a254b3ecdd', '1 card changed', 21, 5, NULL, NULL, '[{"at":220,"remove":"\"Bar\"","insert":"\"Tea bar\""},{"at":261,"remove":"","insert":",\"color\":\"4\""}]', '[{"on":"card","id":"bar","before":{"text":"Bar","color":null},"after":{"text":"Tea bar","color":"4"}}]');
INSERT INTO changes VALUES (12, 1798893567037, 17, '7f5c2a80-3f99-46bf-b26a-13c118c943c1', 10, 'map.canvas', NULL, 'e1a254b3ecdd', '7aa85461f25e', '1 card removed', 0, 83, NULL, NULL, '[{"at":278,"remove":",\n\t\t{\"id\":\"tent\",\"type\":\"text\",\"text\":\"Tent\",\"x\":210,\"y\":0,\"width\":160,\"height\":50}","insert":""}]', '[{"on":"card","id":"tent","before":{"id":"tent","type":"text","text":"Tent","x":210,"y":0,"width":160,"height":50},"after":null}]');
INSERT INTO changes VALUES (13, 1798893567048, 18, '5dea026b-c534-4cc5-82ac-64e4907e0030', 10, 'map.canvas', NULL, '7aa85461f25e', '1dfb1e471b8c', '1 card moved', 7, 2, NULL, NULL, '[{"at":234,"remove":"0","insert":"1200"},{"at":240,"remove":"0","insert":"900"}]', '[{"on":"card","id":"bar","before":{"x":0,"y":0},"after":{"x":1200,"y":900}}]');
INSERT INTO changes VALUES (14, 1798893567072, 20, '808706a9-e95e-472a-914e-85fb216ab858', 6, 'menu.md', NULL, 'bd153db476ad', '7d25a33097b5', '+1 −1 lines', 6, 0, NULL, NULL, '[{"at":13,"remove":"","insert":" bread"}]', NULL);
INSERT INTO changes VALUES (15, 1798893567089, 20, '94d270b3-ac21-4008-9ebf-e2a153653a68', 6, 'menu.md', NULL, '7d25a33097b5', '802c1f444bdb', '+1 −1 lines', 12, 0, NULL, NULL, '[{"at":19,"remove":"","insert":" and butter,"}]', NULL);
INSERT INTO changes VALUES (16, 1798893567128, 21, NULL, 8, 'notes/tasks.md', NULL, '6f9a6b9c0bdb', '73dfd4545375', '+1 −0 lines', 20, 0, NULL, NULL, '[{"at":48,"remove":"","insert":"- [ ] Borrow chairs\n"}]', NULL);
INSERT INTO changes VALUES (17, 1798893567282, 22, '62eeac55-eb24-46a8-8b19-db3bc802a8b0', 10, 'map.canvas', NULL, '1dfb1e471b8c', 'acfff9fb3c98', '1 card changed', 17, 10, NULL, NULL, '[{"at":323,"remove":"\"draft.md\"","insert":"\"notes/speech.md\""}]', '[{"on":"card","id":"speech","before":{"file":"draft.md"},"after":{"file":"notes/speech.md"}}]');
INSERT INTO changes VALUES (18, 1798893567282, 22, '62eeac55-eb24-46a8-8b19-db3bc802a8b0', 6, 'menu.md', NULL, '802c1f444bdb', '62102a20cbf7', '+1 −1 lines', 6, 5, NULL, NULL, '[{"at":48,"remove":"draft","insert":"speech"}]', NULL);
INSERT INTO changes VALUES (19, 1798893567282, 22, '62eeac55-eb24-46a8-8b19-db3bc802a8b0', NULL, 'notes/speech.md', 'draft.md', '59a4c58351e6', '59a4c58351e6', 'moved from draft.md', 0, 0, NULL, NULL, NULL, NULL);
INSERT INTO changes VALUES (20, 1798893567336, 23, NULL, 2, 'scrap.md', NULL, 'd7b3f3c2a255', NULL, 'deleted', 0, 26, NULL, NULL, '[{"at":0,"remove":"# Scrap\n\nNothing to keep.\n","insert":""}]', NULL);
INSERT INTO changes VALUES (21, 1798893567378, 24, '4e7ad6f5-2b15-4b95-ba08-939eca12f389', NULL, '//trash/08f5f05b-9738-4c53-9543-3a00e69e7d88/content/old.md', 'old.md', '8a98c4f1e882', NULL, 'moved to the trash', 0, 0, NULL, NULL, NULL, NULL);
INSERT INTO changes VALUES (22, 1798893567387, 25, '908fc91e-5d3f-4fb5-88a7-8bc36792a6d0', 11, 'blank.md', NULL, NULL, 'e3b0c44298fc', 'created, +0 −0 lines', 0, 0, NULL, NULL, '[]', NULL);
INSERT INTO changes VALUES (23, 1798893569334, 31, NULL, 6, 'menu.md', NULL, '62102a20cbf7', '2918ba963cf2', '+1 −1 lines', 6, 0, NULL, '[1]', '[{"at":37,"remove":"","insert":"apple "}]', NULL);
INSERT INTO changes VALUES (24, 1798893569440, 32, '7b9bab9a-bb6a-4d19-bc87-dbd522860661', 3, 'plan.md', NULL, 'd1c30a269938', '9d0d0163d1f0', '+2 −0 lines', 22, 0, NULL, NULL, '[{"at":14,"remove":"","insert":"\nFor the spring fair.\n"}]', NULL);
INSERT INTO changes VALUES (25, 1798893569457, 32, '5d8ffd46-416b-4a38-8746-6512e8642d29', 3, 'plan.md', NULL, '9d0d0163d1f0', 'f9750bdb35b2', '+1 −1 lines', 8, 0, NULL, NULL, '[{"at":151,"remove":"","insert":"far too "}]', NULL);
INSERT INTO changes VALUES (26, 1798893569508, 33, NULL, 1, 'stock.md', NULL, 'e3bcee72b737', '4babeb6584b2', '+1 −0 lines', 22, 0, NULL, NULL, '[{"at":2447,"remove":"","insert":"- One crate is empty.\n"}]', NULL);
CREATE INDEX changes_by_document ON changes (document);
CREATE INDEX changes_by_receipt ON changes (receipt);
CREATE INDEX changes_by_call ON changes (call_id) WHERE call_id IS NOT NULL;
CREATE INDEX changes_by_origin ON changes (moved_from) WHERE moved_from IS NOT NULL;
CREATE INDEX changes_pending ON changes (pending) WHERE pending IS NOT NULL;
CREATE TABLE served (hash TEXT PRIMARY KEY, used_at INTEGER NOT NULL, body BLOB NOT NULL);
INSERT INTO served VALUES ('5wQnBKbpXgxc-18RiVuy4nnOyqPjbfd-aSYvFvXSjgE', 1798893566795, '[{"type":"text","text":"path=plan.md title=\"Launch plan\" version=effad3e4bbdd\n# Launch plan\n\nWe ship on Monday.\n\n## Budget\n\nThe hall costs 400.\n\nPosters cost 90.\n\n## Risks\n\nThe printer is slow.\n\nThe van is small.\n\n## Guests\n\nInvite the choir.\n"}]');
INSERT INTO served VALUES ('djxyxZjg3LgNdWFNyFYKujEZQNl2coZOX50-jrm4-t8', 1798893566809, X'8DD0B14EC3301087F157B1CC0A557D675FA152261E81913004E2D28A34A91AB78010EF8E500736FC4D27FDEF9B7E8F5FBE7C1EB25FFB923F8ABFBE9CB53F7465DBCC657A795BEC7B577665C84DEB1F7E87D6BB733ECEBB696C96621B0D9B4DDF87AE1DAFDCE53FB6E38DBB3F7625BBE0B6D3D0CFAEBCE7E19CDDF370CA6E7F7A9D177F89D413AD27B19EA47A62F564554F6EEBC95D3D094BD000DF008003100E803800E3009003500E8039006701CE029C05380B7016E02CC05980B3006701CE029C15382B7056E0ACC05981B3026705CE0A9C15382B708EC03902E7089C23708EC03902E7089C23708EC03902E7049C13704EC03901E7049C13704EC03901E7049C137036E06CC0D980B3016703CE069C0D381B7036E06CC079F58FB3FF7EFA01');
INSERT INTO served VALUES ('65xcgJYQ-clcJv-9gm7R3AC3nG8Zgkz20kKyy2150vM', 1798893566823, '[{"type":"text","text":"Page onlythis://project/menu.md version=bd153db476ad\n# Menu\n\nSoup, then pie. See [[draft]].\n\nAudit: page; served 39 characters; left out nothing."}]');
INSERT INTO served VALUES ('Nhr6qVZQkGxcNmkIOU8mlay9R0OApsnVO4smljbb050', 1798893567060, '[{"type":"text","text":"map.canvas version=1dfb1e471b8c\n4 cards, 1 frame, 1 edge\nFrames:\n- id=hall frame: Hall (2 cards)\nCards in hall:\n- id=door markdown: Door\n- id=stage markdown: Stage\nCards in no frame:\n- id=speech page: draft.md\n- id=bar markdown: Tea bar\nEdges:\n- door -> stage: aisle (edge a6b80fc64898e3d4)"}]');
INSERT INTO served VALUES ('a_dsCGP3GmaaWnAcMcWZsAPtQlrO6WjviCqoZpQaDcU', 1798893567409, '[{"type":"text","text":"Item 1. The person''s note: Too short?\nPage onlythis://project/notes/speech.md version=59a4c58351e6\n# Speech\n\nThank you all for coming.\n\nAudit: page; served 36 characters; left out nothing."}]');
INSERT INTO served VALUES ('nik5lkuqFidLpxn4_JkYkaPT0X84DSbxgU2GBakPktI', 1798893568296, '[{"type":"text","text":"The person has menu.md (“Menu”) open in onlythis; current_page_read reads it.\nThe person has fenced you to: onlythis://project/menu.md onlythis://project/plan.md#heading=Budget\n\nAttached by the person:\nPage onlythis://project/menu.md version=62102a20cbf7\n# Menu\n\nSoup, bread and butter, then pie. See [[speech]].\n\nAudit: page; served 58 characters; left out nothing.\n\nAttached by the person:\nSection “Budget” onlythis://project/plan.md#heading=Budget version=d1c30a269938\n## Budget\n\nThe hall costs 400.\n\nPosters cost 90.\n\n\nAudit: section-only; served 50 characters; left out 121 characters."}]');
INSERT INTO served VALUES ('dIE4fcDijqHVYQ-eEOiz6FaJPEcjvcQ5kkOcHATCE8Y', 1798893569191, '[{"type":"text","text":"1. menu.md › Menu\n   Soup, bread and butter, then pie. See [[speech]].\n   onlythis://project/menu.md?v=62102a20cbf7#L3-L3"}]');
INSERT INTO served VALUES ('2rIKFDf2B6gUPpQxHQ9vuUSXV3LMm5LrKeoosGypxZw', 1798893569291, '[{"type":"text","text":"path=menu.md title=\"Menu\" version=62102a20cbf7\n# Menu\n\nSoup, bread and butter, then pie. See [[speech]].\n"}]');
CREATE INDEX served_by_use ON served (used_at);
CREATE TABLE sightings (
    id INTEGER PRIMARY KEY, at INTEGER NOT NULL, conversation TEXT NOT NULL, document INTEGER NOT NULL,
    step INTEGER NOT NULL, pointer TEXT NOT NULL, UNIQUE (conversation, document, pointer)
  );
INSERT INTO sightings VALUES (1, 1798893566794, '195bcf78-6c22-47e5-83b5-385b8bb7a88b', 3, 0, '{"kind":"page","path":"plan.md"}');
INSERT INTO sightings VALUES (2, 1798893566809, '195bcf78-6c22-47e5-83b5-385b8bb7a88b', 1, 0, '{"kind":"page","path":"stock.md"}');
INSERT INTO sightings VALUES (3, 1798893566823, '195bcf78-6c22-47e5-83b5-385b8bb7a88b', 6, 0, '{"kind":"page","path":"menu.md"}');
INSERT INTO sightings VALUES (4, 1798893566939, '195bcf78-6c22-47e5-83b5-385b8bb7a88b', 8, 7, '{"kind":"page","path":"notes/tasks.md"}');
INSERT INTO sightings VALUES (5, 1798893566951, '195bcf78-6c22-47e5-83b5-385b8bb7a88b', 9, 8, '{"kind":"page","path":"spare.md"}');
INSERT INTO sightings VALUES (6, 1798893567060, '195bcf78-6c22-47e5-83b5-385b8bb7a88b', 10, 13, '{"kind":"page","path":"map.canvas"}');
INSERT INTO sightings VALUES (7, 1798893567409, '195bcf78-6c22-47e5-83b5-385b8bb7a88b', 5, 0, '{"kind":"page","path":"notes/speech.md"}');
INSERT INTO sightings VALUES (9, 1798893568296, 'launch-chat', 3, 2, '{"kind":"section","path":"plan.md","heading":["Budget"]}');
INSERT INTO sightings VALUES (10, 1798893569291, 'launch-chat', 6, 18, '{"kind":"page","path":"menu.md"}');
CREATE TABLE queue (
    id INTEGER PRIMARY KEY AUTOINCREMENT, pointer TEXT NOT NULL, note TEXT NOT NULL, added_at INTEGER NOT NULL,
    by_person INTEGER NOT NULL, disclosed TEXT NOT NULL, call_id TEXT, pulled_at INTEGER
  );
INSERT INTO queue VALUES (1, '{"kind":"page","path":"notes/speech.md"}', 'Too short?', 1798893567397, 1, '[]', '84a531b2-68d2-4982-a161-4bdbcec58f74', 1798893567408);
INSERT INTO queue VALUES (2, '{"kind":"page","path":"menu.md"}', 'Add a pudding', 1798893567417, 1, '[]', 'c3c29d9c-467f-4599-a046-9150ab4a90a5', NULL);
INSERT INTO queue VALUES (3, '{"kind":"section","path":"plan.md","heading":["Budget"]}', 'Check the sums', 1798893567419, 1, '[]', 'fe124e90-8cfc-4ca5-9cff-4f0dd6bc42e8', NULL);
INSERT INTO queue VALUES (4, '{"kind":"passage","path":"plan.md","version":"d1c30a269938","from":{"line":15,"column":5},"to":{"line":15,"column":17}}', 'How small?', 1798893567426, 1, '[]', 'ea0990dc-f61c-4ac6-ba85-32e67b2644af', NULL);
INSERT INTO queue VALUES (5, '{"kind":"cards","path":"map.canvas","ids":["hall"]}', 'Where do coats go?', 1798893567430, 1, '[]', 'c9aa5f56-11d7-4d92-8752-63e8fa0caa69', NULL);
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES ('documents', 12);
INSERT INTO sqlite_sequence VALUES ('receipts', 33);
INSERT INTO sqlite_sequence VALUES ('changes', 26);
INSERT INTO sqlite_sequence VALUES ('queue', 5);
COMMIT;
