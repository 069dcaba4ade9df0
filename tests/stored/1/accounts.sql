CREATE TABLE schema_versions (
                 service TEXT NOT NULL, version BIGINT NOT NULL, PRIMARY KEY (service, version));
INSERT INTO schema_versions VALUES ('accounts', 1);
INSERT INTO schema_versions VALUES ('accounts', 2);
INSERT INTO schema_versions VALUES ('accounts', 3);
INSERT INTO schema_versions VALUES ('slots', 1);
INSERT INTO schema_versions VALUES ('slots', 2);
INSERT INTO schema_versions VALUES ('tables', 1);
INSERT INTO schema_versions VALUES ('tables', 2);
CREATE TABLE players (
    id         BIGINT PRIMARY KEY,
    name       TEXT NOT NULL,
    name_key   TEXT UNIQUE,                -- the folded name; null for guests and the deleted
    state      BIGINT NOT NULL,            -- a PlayerState
    generation BIGINT NOT NULL DEFAULT 0,  -- access tokens of an earlier one are revoked
    created_at BIGINT NOT NULL,
    wallet     BIGINT NOT NULL DEFAULT 0,
    at_tables  BIGINT NOT NULL DEFAULT 0,
    last_entry BIGINT NOT NULL DEFAULT 0
, limits TEXT NOT NULL DEFAULT '', profile TEXT NOT NULL DEFAULT '', muted_until BIGINT NOT NULL DEFAULT 0);
INSERT INTO players VALUES (5091077169228449956, 'First', 'first', 1, 0, 1798191107871, 9775, 200, 7, '{"losses":{"day":{"amount":50000,"pending":null}},"break_end":0}', '0a03666f78', 0);
INSERT INTO players VALUES (9206056460146314565, 'Second', 'second', 1, 0, 1798191107922, 9800, 200, 4, '', '', 0);
CREATE TABLE passwords (
    player_id BIGINT PRIMARY KEY REFERENCES players,
    hash      TEXT NOT NULL
);
INSERT INTO passwords VALUES (5091077169228449956, '$argon2id$v=19$m=19456,t=2,p=1$gzhGMgxwC26B4ploZjzKzg$HNlRD2j6aS0PSTftvngSrgsn9Zk9rT+dLzqV7/TZ0mQ');
INSERT INTO passwords VALUES (9206056460146314565, '$argon2id$v=19$m=19456,t=2,p=1$kdjUj7v90AL7DypEkKkh5w$+n892W+f1+1xaHIIrM6QMWflYGmdz4TrCVmVceF9fLs');
CREATE TABLE password_resets (
    player_id  BIGINT PRIMARY KEY REFERENCES players,
    code_hash  TEXT NOT NULL UNIQUE,
    expires_at BIGINT NOT NULL
);
CREATE TABLE identities (
    issuer    TEXT NOT NULL,
    subject   TEXT NOT NULL,
    player_id BIGINT NOT NULL REFERENCES players,
    PRIMARY KEY (issuer, subject),
    UNIQUE (player_id, issuer)
);
CREATE TABLE sessions (
    id           TEXT PRIMARY KEY,
    player_id    BIGINT NOT NULL REFERENCES players,
    rotation     BIGINT NOT NULL,
    request_key  TEXT UNIQUE,
    created_at   BIGINT NOT NULL,
    refreshed_at BIGINT NOT NULL
);
INSERT INTO sessions VALUES ('a22b12a0a51b9e6228f4875666351e8c', 5091077169228449956, 0, NULL, 1798191107875, 1798191107875);
INSERT INTO sessions VALUES ('b2b08c7b6d5257c69e191772422749a2', 9206056460146314565, 0, NULL, 1798191107925, 1798191107925);
CREATE INDEX sessions_by_player ON sessions (player_id);
CREATE TABLE signing_keys (
    id         TEXT PRIMARY KEY,
    public_key BLOB NOT NULL,
    active_at  BIGINT NOT NULL
);
INSERT INTO signing_keys VALUES ('1e31199affe029d8c6ddb190add6820c', unhex('4174777C1D9C98307A28B3F7B1A4F08AA9A7CB17F73BA13BA0AF0F856C2DA955'), 1798191107705);
CREATE TABLE revocations (
    sequence         BIGINT PRIMARY KEY,
    player_id        BIGINT NOT NULL,
    session_id       TEXT,
    below_generation BIGINT,
    expires_at       BIGINT NOT NULL
);
CREATE TABLE access_head (sequence BIGINT NOT NULL);
INSERT INTO access_head VALUES (0);
CREATE TABLE admin_actions (
    id         TEXT PRIMARY KEY,
    kind       BIGINT NOT NULL,            -- an AdminActionKind
    player_id  BIGINT,
    amount     BIGINT NOT NULL,
    reason     TEXT NOT NULL,
    operator   TEXT NOT NULL,
    created_at BIGINT NOT NULL
);
CREATE INDEX admin_actions_by_time ON admin_actions (created_at, id);
CREATE INDEX admin_actions_by_player ON admin_actions (player_id, created_at, id);
CREATE TABLE transfers (
    id          TEXT PRIMARY KEY,
    fingerprint TEXT NOT NULL,             -- of the request; for a table's entry, the chain's hash
    kind        BIGINT NOT NULL,           -- an EntryKind
    game        TEXT NOT NULL,
    table_id    TEXT NOT NULL,
    reference   TEXT NOT NULL,
    house       BIGINT NOT NULL,
    refusal     TEXT NOT NULL,             -- empty if the chips moved
    result      BIGINT NOT NULL,           -- what the caller was told: a balance, or a limit
    created_at  BIGINT NOT NULL,
    seal        BIGINT NOT NULL            -- a hash of this row and its entries
);
INSERT INTO transfers VALUES ('grant/46a723b633f688a4', '', 1, '', '', '', -10000, '', 0, 1798191107872, -6552134861733380688);
INSERT INTO transfers VALUES ('grant/7fc27b9321360d45', '', 1, '', '', '', -10000, '', 0, 1798191107923, 4709703666240346467);
INSERT INTO transfers VALUES ('call/spin/01a2ac8acf6fbdc0cbf07176e618b079', 'e2e6f17b1da33acef51ade7b449dd4f4', 6, 'slots', '', '01a2ac8acf6fbdc0cbf07176e618b079', 10, '', 9990, 1798191107956, 1254570811798445025);
INSERT INTO transfers VALUES ('call/spin/01a2ac8acf84c9758d2a95a9c21d903d', '55dc270dd7b73404cb88b8848142d99a', 6, 'slots', '', '01a2ac8acf84c9758d2a95a9c21d903d', 5, '', 9985, 1798191107975, 8817458680376191292);
INSERT INTO transfers VALUES ('call/spin/01a2ac8acf94155e6cedf96bdab15d0b', '9f6b1a8ae3151295ddb40e488010cf9c', 6, 'slots', '', '01a2ac8acf94155e6cedf96bdab15d0b', 10, '', 9975, 1798191107991, -5493173891870590886);
INSERT INTO transfers VALUES ('call/c7a68c8b4cb1b7ad/195d4fd9a5935978', '40e855301b96f6edb59f75da026d77a0', 2, '', 'c7a68c8b4cb1b7ad', '', 0, '', 200, 1798191108023, -4276994455600597946);
INSERT INTO transfers VALUES ('call/c7a68c8b4cb1b7ad/dcf6003815f26353', '09c3d0e5338aa21de2a8e77435ab47a3', 2, '', 'c7a68c8b4cb1b7ad', '', 0, '', 200, 1798191108037, -6720647142830041720);
INSERT INTO transfers VALUES ('table/c7a68c8b4cb1b7ad/1', '641d1c76ad27b12e649fcd3d6b1923d3', 3, 'holdem', 'c7a68c8b4cb1b7ad', 'c6bd0db4598896f8caaf6864a6cc5d38', 0, '', 0, 1798191108135, -5938132297648240633);
INSERT INTO transfers VALUES ('table/c7a68c8b4cb1b7ad/2', '9277d4adfd9de49387b67782be9c8b3b', 3, 'holdem', 'c7a68c8b4cb1b7ad', '6d2d8d58fa4cded70fd0c733fbd95adb', 0, '', 0, 1798191108202, -2211106359950409291);
CREATE TABLE entries (
    player_id     BIGINT NOT NULL,
    number        BIGINT NOT NULL,
    transfer_id   TEXT NOT NULL,
    wallet_change BIGINT NOT NULL,
    stake_id      TEXT NOT NULL,           -- empty if only the wallet changed
    stake_change  BIGINT NOT NULL,
    wallet        BIGINT NOT NULL,
    at_tables     BIGINT NOT NULL,
    PRIMARY KEY (player_id, number)
);
INSERT INTO entries VALUES (5091077169228449956, 1, 'grant/46a723b633f688a4', 10000, '', 0, 10000, 0);
INSERT INTO entries VALUES (9206056460146314565, 1, 'grant/7fc27b9321360d45', 10000, '', 0, 10000, 0);
INSERT INTO entries VALUES (5091077169228449956, 2, 'call/spin/01a2ac8acf6fbdc0cbf07176e618b079', -10, '', 0, 9990, 0);
INSERT INTO entries VALUES (5091077169228449956, 3, 'call/spin/01a2ac8acf84c9758d2a95a9c21d903d', -5, '', 0, 9985, 0);
INSERT INTO entries VALUES (5091077169228449956, 4, 'call/spin/01a2ac8acf94155e6cedf96bdab15d0b', -10, '', 0, 9975, 0);
INSERT INTO entries VALUES (5091077169228449956, 5, 'call/c7a68c8b4cb1b7ad/195d4fd9a5935978', -200, 'c7a68c8b4cb1b7ad/1606771612ed09a3', 200, 9775, 200);
INSERT INTO entries VALUES (9206056460146314565, 2, 'call/c7a68c8b4cb1b7ad/dcf6003815f26353', -200, 'c7a68c8b4cb1b7ad/f296372044812722', 200, 9800, 200);
INSERT INTO entries VALUES (5091077169228449956, 6, 'table/c7a68c8b4cb1b7ad/1', 0, 'c7a68c8b4cb1b7ad/1606771612ed09a3', 2, 9775, 202);
INSERT INTO entries VALUES (9206056460146314565, 3, 'table/c7a68c8b4cb1b7ad/1', 0, 'c7a68c8b4cb1b7ad/f296372044812722', -2, 9800, 198);
INSERT INTO entries VALUES (5091077169228449956, 7, 'table/c7a68c8b4cb1b7ad/2', 0, 'c7a68c8b4cb1b7ad/1606771612ed09a3', -2, 9775, 200);
INSERT INTO entries VALUES (9206056460146314565, 4, 'table/c7a68c8b4cb1b7ad/2', 0, 'c7a68c8b4cb1b7ad/f296372044812722', 2, 9800, 200);
CREATE TABLE stakes (
    id        TEXT PRIMARY KEY,
    table_id  TEXT NOT NULL,
    player_id BIGINT NOT NULL,
    balance   BIGINT NOT NULL,
    funded    BIGINT NOT NULL,
    open      BIGINT NOT NULL,
    evicted   BIGINT NOT NULL DEFAULT 0    -- its owner is banned or deleted
);
INSERT INTO stakes VALUES ('c7a68c8b4cb1b7ad/1606771612ed09a3', 'c7a68c8b4cb1b7ad', 5091077169228449956, 200, 200, 1, 0);
INSERT INTO stakes VALUES ('c7a68c8b4cb1b7ad/f296372044812722', 'c7a68c8b4cb1b7ad', 9206056460146314565, 200, 200, 1, 0);
CREATE INDEX open_stakes_by_table ON stakes (table_id, id) WHERE open = 1;
CREATE INDEX open_stakes_by_player ON stakes (player_id) WHERE open = 1;
CREATE INDEX evicted_stakes ON stakes (player_id) WHERE open = 1 AND evicted = 1;
CREATE TABLE chains (
    table_id TEXT PRIMARY KEY,
    epoch    BIGINT NOT NULL,
    sequence BIGINT NOT NULL,
    hash     TEXT NOT NULL
);
INSERT INTO chains VALUES ('pot-limit', 1, 0, '');
INSERT INTO chains VALUES ('beginners', 1, 0, '');
INSERT INTO chains VALUES ('main', 1, 0, '');
INSERT INTO chains VALUES ('fixed-limit', 1, 0, '');
INSERT INTO chains VALUES ('c7a68c8b4cb1b7ad', 1, 2, '9277d4adfd9de49387b67782be9c8b3b');
CREATE TABLE winnings (
    player_id BIGINT NOT NULL,
    game      TEXT NOT NULL,
    day       BIGINT NOT NULL,
    day_net   BIGINT NOT NULL,
    week      BIGINT NOT NULL,
    week_net  BIGINT NOT NULL,
    total     BIGINT NOT NULL,
    PRIMARY KEY (player_id, game)
);
INSERT INTO winnings VALUES (5091077169228449956, 'slots', 20812, -25, 2973, -25, -25);
INSERT INTO winnings VALUES (5091077169228449956, 'holdem', 20812, 0, 2973, 0, 0);
INSERT INTO winnings VALUES (9206056460146314565, 'holdem', 20812, 0, 2973, 0, 0);
CREATE TABLE player_changes (
    tx         BIGINT NOT NULL,
    players    TEXT NOT NULL,
    created_at BIGINT NOT NULL
);
INSERT INTO player_changes VALUES (1, '46a723b633f688a4', 1798191107874);
INSERT INTO player_changes VALUES (2, '46a723b633f688a4', 1798191107875);
INSERT INTO player_changes VALUES (3, '7fc27b9321360d45', 1798191107923);
INSERT INTO player_changes VALUES (4, '7fc27b9321360d45', 1798191107924);
INSERT INTO player_changes VALUES (5, '46a723b633f688a4', 1798191107958);
INSERT INTO player_changes VALUES (6, '46a723b633f688a4', 1798191107977);
INSERT INTO player_changes VALUES (7, '46a723b633f688a4', 1798191107993);
INSERT INTO player_changes VALUES (8, '46a723b633f688a4', 1798191108024);
INSERT INTO player_changes VALUES (9, '7fc27b9321360d45', 1798191108038);
INSERT INTO player_changes VALUES (10, '46a723b633f688a4,7fc27b9321360d45', 1798191108137);
INSERT INTO player_changes VALUES (11, '46a723b633f688a4,7fc27b9321360d45', 1798191108203);
CREATE INDEX player_changes_by_tx ON player_changes (tx);
CREATE TABLE limit_requests (
    player_id  BIGINT NOT NULL,
    request_id TEXT NOT NULL,
    contents   TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    PRIMARY KEY (player_id, request_id)
);
INSERT INTO limit_requests VALUES (5091077169228449956, '382826c7-c007-4737-9a84-e9f91fb85d37', '{"loss_limit":["day",50000]}', 1798191107937);
CREATE TABLE play_days (
    player_id BIGINT NOT NULL,
    day       BIGINT NOT NULL,
    game      TEXT NOT NULL,
    rounds    BIGINT NOT NULL,
    staked    BIGINT NOT NULL,
    net       BIGINT NOT NULL,
    expected  DOUBLE PRECISION,             -- the net that the odds gave; null if the game has none
    played_ms BIGINT NOT NULL,
    last_at   BIGINT NOT NULL,
    PRIMARY KEY (player_id, day, game)
);
INSERT INTO play_days VALUES (5091077169228449956, 20812, 'slots', 3, 25, -25, -1.91699999999999981525e+01, 35, 1798191107991);
INSERT INTO play_days VALUES (5091077169228449956, 20812, 'holdem', 2, 4, 0, NULL, 67, 1798191108202);
INSERT INTO play_days VALUES (9206056460146314565, 20812, 'holdem', 2, 4, 0, NULL, 67, 1798191108202);
CREATE TABLE blocks (
    blocker_id BIGINT NOT NULL,
    blocked_id BIGINT NOT NULL,
    PRIMARY KEY (blocker_id, blocked_id)
);
INSERT INTO blocks VALUES (5091077169228449956, 9206056460146314565);
CREATE INDEX blocks_by_blocked ON blocks (blocked_id);
CREATE TABLE abuse_reports (
    id          TEXT PRIMARY KEY,
    reporter_id BIGINT NOT NULL,
    player_id   BIGINT NOT NULL,
    kind        BIGINT NOT NULL,            -- an AbuseKind
    comment     TEXT NOT NULL,
    quote       TEXT NOT NULL,
    created_at  BIGINT NOT NULL,
    resolved    BIGINT NOT NULL DEFAULT 0,
    resolved_at BIGINT NOT NULL DEFAULT 0
);
CREATE INDEX abuse_reports_by_time ON abuse_reports (resolved, created_at, id);
CREATE INDEX abuse_reports_by_reporter ON abuse_reports (reporter_id);
CREATE TABLE chat_switch (enabled BIGINT NOT NULL);
INSERT INTO chat_switch VALUES (1);
CREATE TABLE slot_machines (
    id         TEXT NOT NULL,
    version    TEXT NOT NULL,
    definition TEXT NOT NULL,
    PRIMARY KEY (id, version)
);
INSERT INTO slot_machines VALUES ('bells', '6090680b156a8a64b3fd703b7c6c4f6d8d2b341e3040f7f70480b3bc07bacda7', 'name="Bells and Bars"
price=5
favours_player=false
symbols=[{id="seven",name="Seven",icon="7"}, {id="bar",name="Bar",icon="BAR"}, {id="bell",name="Bell",icon="🔔"}, {id="grapes",name="Grapes",icon="🍇"}, {id="orange",name="Orange",icon="🍊"}, {id="cherry",name="Cherry",icon="🍒"}, {id="lemon",name="Lemon",icon="🍋"}]
reels=[{stop_after_ms=800,weights={"seven"=1, "bar"=2, "bell"=3, "grapes"=5, "orange"=6, "cherry"=4, "lemon"=11}}, {stop_after_ms=1400,weights={"seven"=1, "bar"=2, "bell"=3, "grapes"=5, "orange"=6, "cherry"=4, "lemon"=11}}, {stop_after_ms=2000,weights={"seven"=1, "bar"=2, "bell"=3, "grapes"=5, "orange"=6, "cherry"=3, "lemon"=12}}]
lines=[{id="three_sevens",name="Three sevens",symbols=["seven"],count=3,mixed=false,pays=5000}, {id="three_bars",name="Three bars",symbols=["bar"],count=3,mixed=false,pays=1000}, {id="three_bells",name="Three bells",symbols=["bell"],count=3,mixed=false,pays=500}, {id="sevens_and_bars",name="Sevens and bars",symbols=["seven", "bar"],count=3,mixed=true,pays=250}, {id="three_cherries",name="Three cherries",symbols=["cherry"],count=3,mixed=false,pays=200}, {id="three_grapes",name="Three grapes",symbols=["grapes"],count=3,mixed=false,pays=125}, {id="three_oranges",name="Three oranges",symbols=["orange"],count=3,mixed=false,pays=100}, {id="two_cherries",name="Two cherries",symbols=["cherry"],count=2,mixed=false,pays=30}, {id="one_cherry",name="One cherry",symbols=["cherry"],count=1,mixed=false,pays=5}]
');
INSERT INTO slot_machines VALUES ('classic', 'fb3f476efa4009fcaa414ca3b5f9d6cbd486481f46605e80b90a9a633ef9dd6f', 'name="Classic"
price=5
favours_player=false
symbols=[{id="seven",name="Seven",icon="7"}, {id="hat",name="Hat",icon="🤠"}, {id="pistol",name="Pistol",icon="🔫"}, {id="cactus",name="Cactus",icon="🌵"}, {id="cherry",name="Cherry",icon="🍒"}, {id="lemon",name="Lemon",icon="🍋"}, {id="orange",name="Orange",icon="🍊"}, {id="grapes",name="Grapes",icon="🍇"}, {id="melon",name="Melon",icon="🍉"}, {id="banana",name="Banana",icon="🍌"}]
reels=[{stop_after_ms=1200,weights={"seven"=1, "hat"=1, "pistol"=1, "cactus"=1, "cherry"=1, "lemon"=1, "orange"=1, "grapes"=1, "melon"=1, "banana"=1}}, {stop_after_ms=2300,weights={"seven"=1, "hat"=1, "pistol"=1, "cactus"=1, "cherry"=1, "lemon"=1, "orange"=1, "grapes"=1, "melon"=1, "banana"=1}}, {stop_after_ms=3400,weights={"seven"=1, "hat"=1, "pistol"=1, "cactus"=1, "cherry"=1, "lemon"=1, "orange"=1, "grapes"=1, "melon"=1, "banana"=1}}]
lines=[{id="three_cacti",name="Three cacti",symbols=["cactus"],count=3,mixed=false,pays=-5000}, {id="two_cacti",name="Two cacti",symbols=["cactus"],count=2,mixed=false,pays=-2500}, {id="one_cactus",name="One cactus",symbols=["cactus"],count=1,mixed=false,pays=-5}, {id="three_sevens",name="Three sevens",symbols=["seven"],count=3,mixed=false,pays=7777}, {id="three_hats",name="Three hats",symbols=["hat"],count=3,mixed=false,pays=5000}, {id="three_pistols",name="Three pistols",symbols=["pistol"],count=3,mixed=false,pays=2500}, {id="three_of_one_fruit",name="Three of one fruit",symbols=["cherry", "lemon", "orange", "grapes", "melon", "banana"],count=3,mixed=false,pays=1000}, {id="two_sevens",name="Two sevens",symbols=["seven"],count=2,mixed=false,pays=777}, {id="two_hats",name="Two hats",symbols=["hat"],count=2,mixed=false,pays=500}, {id="two_pistols",name="Two pistols",symbols=["pistol"],count=2,mixed=false,pays=250}, {id="two_of_one_fruit",name="Two of one fruit",symbols=["cherry", "lemon", "orange", "grapes", "melon", "banana"],count=2,mixed=false,pays=100}]
');
CREATE TABLE slot_players (
    id            BIGINT PRIMARY KEY,
    seed          TEXT NOT NULL,              -- the one in use
    first_spin    BIGINT NOT NULL DEFAULT 0,  -- the number of that seed's first spin
    next_spin     BIGINT NOT NULL DEFAULT 0,
    pending       BIGINT NOT NULL DEFAULT 0,
    session_start BIGINT NOT NULL DEFAULT 0,
    session_end   BIGINT NOT NULL DEFAULT 0,  -- the time of the latest settled spin
    session_net   BIGINT NOT NULL DEFAULT 0
);
INSERT INTO slot_players VALUES (5091077169228449956, 'fe17aa647fcc2f0c260e943fdd5bb5cb408909fa6ab4b4e58ba72b8433cf5825', 3, 3, 0, 1798191107951, 1798191107988, -25);
CREATE TABLE slot_seeds (
    player_id   BIGINT NOT NULL,
    commitment  TEXT NOT NULL,
    seed        TEXT NOT NULL,
    first_spin  BIGINT NOT NULL,
    next_spin   BIGINT NOT NULL,
    request_key TEXT UNIQUE,
    revealed    BIGINT NOT NULL,              -- 1 once none of its spins is pending
    PRIMARY KEY (player_id, commitment)
);
INSERT INTO slot_seeds VALUES (5091077169228449956, 'd8d16ac68c1c80ed9d1042080155c128a69f60a690235a3649cc92203b76aa49', '9ee99cae43bee3714cfd5f8d22970d360d634e1bbf13cebd82d1c381f56b5581', 0, 3, '46a723b633f688a4/eb34b127-2457-439e-97fa-8521140fd645', 1);
CREATE TABLE slot_spins (
    player_id   BIGINT NOT NULL,
    number      BIGINT NOT NULL,              -- from 0 for each player, with no gaps
    id          TEXT NOT NULL,
    request_key TEXT UNIQUE,
    machine_id  TEXT NOT NULL,
    version     TEXT NOT NULL,
    commitment  TEXT NOT NULL,
    counter     BIGINT NOT NULL,
    player_seed TEXT NOT NULL,
    symbols     TEXT NOT NULL,                -- a byte for each reel; secret until settled
    scripted    BIGINT NOT NULL,              -- 1 if a sandbox chose them
    created_at  BIGINT NOT NULL,
    state       BIGINT NOT NULL DEFAULT 1,    -- a SpinState
    refusal     TEXT NOT NULL DEFAULT '',
    message     TEXT NOT NULL DEFAULT '',
    parameters  TEXT NOT NULL DEFAULT '{}',   -- of the refusal, as JSON
    balance     BIGINT NOT NULL DEFAULT 0,
    session_net BIGINT NOT NULL DEFAULT 0,
    session_ms  BIGINT NOT NULL DEFAULT 0,
    PRIMARY KEY (player_id, number)
);
INSERT INTO slot_spins VALUES (5091077169228449956, 0, '01a2ac8acf6fbdc0cbf07176e618b079', '46a723b633f688a4/c5976434-219e-47e8-a56d-eb05983740d6', 'classic', 'fb3f476efa4009fcaa414ca3b5f9d6cbd486481f46605e80b90a9a633ef9dd6f', 'd8d16ac68c1c80ed9d1042080155c128a69f60a690235a3649cc92203b76aa49', 0, '66697874757265', '010305', 0, 1798191107951, 2, '', '', '{}', 9990, -10, 0);
INSERT INTO slot_spins VALUES (5091077169228449956, 1, '01a2ac8acf84c9758d2a95a9c21d903d', '46a723b633f688a4/fc2cc409-eeea-42cd-aaca-ce50c4adb323', 'classic', 'fb3f476efa4009fcaa414ca3b5f9d6cbd486481f46605e80b90a9a633ef9dd6f', 'd8d16ac68c1c80ed9d1042080155c128a69f60a690235a3649cc92203b76aa49', 1, '66697874757265', '090208', 0, 1798191107972, 2, '', '', '{}', 9985, -15, 21);
INSERT INTO slot_spins VALUES (5091077169228449956, 2, '01a2ac8acf94155e6cedf96bdab15d0b', '46a723b633f688a4/efa1b65d-c108-49d3-be1a-310a145f4794', 'classic', 'fb3f476efa4009fcaa414ca3b5f9d6cbd486481f46605e80b90a9a633ef9dd6f', 'd8d16ac68c1c80ed9d1042080155c128a69f60a690235a3649cc92203b76aa49', 2, '66697874757265', '030002', 0, 1798191107988, 2, '', '', '{}', 9975, -25, 37);
CREATE INDEX pending_slot_spins ON slot_spins (created_at) WHERE state = 1;
CREATE INDEX slot_spins_by_time ON slot_spins (created_at);
CREATE TABLE hands (
    id TEXT PRIMARY KEY,
    table_id TEXT NOT NULL,
    revision BIGINT NOT NULL,
    format BIGINT NOT NULL,
    record BLOB NOT NULL
, started_at BIGINT NOT NULL DEFAULT 0);
INSERT INTO hands VALUES ('c6bd0db4598896f8caaf6864a6cc5d38', 'c7a68c8b4cb1b7ad', 15, 1, unhex('8BA66E756D62657201AA737461727465645F6174CF000001A2AC8ACFCAAA7461626C655F6E616D65AC312F32206E6F2D6C696D6974AB696E766974655F6F6E6C79C3A6627574746F6E02A7706C61796572739283A47365617401A6706C61796572CF46A723B633F688A4A46E616D65A5466972737483A47365617402A6706C61796572CF7FC27B9321360D45A46E616D65A65365636F6E64AA636F6D6D69746D656E74C420C6BD0DB4598896F8CAAF6864A6CC5D3874496803BA9918E54FE7ED35A923CAE4A46465636BC420997B51331457A01871449E1CCA9FC34F5F6107E04867252BB87CC82DB6CF217DA7656E74726F707990A7686973746F727983A5736574757083A973747275637475726581A74E6F4C696D697481A76D696E5F62657402A8656E7472616E74739283A5737461636BCCC8A4616E746500A5626C696E6482A46B696E64A3426967A6616D6F756E740283A5737461636BCCC8A4616E746500A5626C696E6482A46B696E64A5536D616C6CA6616D6F756E7401AA7472696D5F616E746573C3A6696E707574739F81A4486F6C6582A8706F736974696F6E00A5636172647392280F81A4486F6C6582A8706F736974696F6E01A56361726473921A2381A341637482A8706F736974696F6E01A6616374696F6EA443616C6C81A341637482A8706F736974696F6E00A6616374696F6EA5436865636B81A5426F61726481A56361726473932D122981A341637482A8706F736974696F6E00A6616374696F6EA5436865636B81A341637482A8706F736974696F6E01A6616374696F6EA5436865636B81A5426F61726481A56361726473910A81A341637482A8706F736974696F6E00A6616374696F6EA5436865636B81A341637482A8706F736974696F6E01A6616374696F6EA5436865636B81A5426F61726481A56361726473911981A341637482A8706F736974696F6E00A6616374696F6EA5436865636B81A341637482A8706F736974696F6E01A6616374696F6EA5436865636B81A453686F7782A8706F736974696F6E00A5636172647392280F81A44D75636B81A8706F736974696F6E01B066696E697368696E675F737461636B7392CCCACCC6A874696D656F75747390'), 1798191108042);
INSERT INTO hands VALUES ('6d2d8d58fa4cded70fd0c733fbd95adb', 'c7a68c8b4cb1b7ad', 15, 1, unhex('8BA66E756D62657202AA737461727465645F6174CF000001A2AC8AD020AA7461626C655F6E616D65AC312F32206E6F2D6C696D6974AB696E766974655F6F6E6C79C3A6627574746F6E01A7706C61796572739283A47365617402A6706C61796572CF7FC27B9321360D45A46E616D65A65365636F6E6483A47365617401A6706C61796572CF46A723B633F688A4A46E616D65A54669727374AA636F6D6D69746D656E74C4206D2D8D58FA4CDED70FD0C733FBD95ADB2DCA6844AD9ACE7FF45588AF575B52CCA46465636BC42016BC90C220AA657ED4B34E1BF77FF4A70EEB299C608935FC19307D2D93DBBCAAA7656E74726F707990A7686973746F727983A5736574757083A973747275637475726581A74E6F4C696D697481A76D696E5F62657402A8656E7472616E74739283A5737461636BCCC6A4616E746500A5626C696E6482A46B696E64A3426967A6616D6F756E740283A5737461636BCCCAA4616E746500A5626C696E6482A46B696E64A5536D616C6CA6616D6F756E7401AA7472696D5F616E746573C3A6696E707574739F81A4486F6C6582A8706F736974696F6E00A5636172647392292A81A4486F6C6582A8706F736974696F6E01A5636172647392011981A341637482A8706F736974696F6E01A6616374696F6EA443616C6C81A341637482A8706F736974696F6E00A6616374696F6EA5436865636B81A5426F61726481A56361726473931D321081A341637482A8706F736974696F6E00A6616374696F6EA5436865636B81A341637482A8706F736974696F6E01A6616374696F6EA5436865636B81A5426F61726481A56361726473912681A341637482A8706F736974696F6E00A6616374696F6EA5436865636B81A341637482A8706F736974696F6E01A6616374696F6EA5436865636B81A5426F61726481A56361726473910F81A341637482A8706F736974696F6E00A6616374696F6EA5436865636B81A341637482A8706F736974696F6E01A6616374696F6EA5436865636B81A453686F7782A8706F736974696F6E00A5636172647392292A81A44D75636B81A8706F736974696F6E01B066696E697368696E675F737461636B7392CCC8CCC8A874696D656F75747390'), 1798191108128);
CREATE TABLE hand_players (
    player_id BIGINT NOT NULL,
    started_at BIGINT NOT NULL,
    hand_id TEXT NOT NULL REFERENCES hands,
    PRIMARY KEY (player_id, started_at, hand_id)
);
INSERT INTO hand_players VALUES (5091077169228449956, 1798191108042, 'c6bd0db4598896f8caaf6864a6cc5d38');
INSERT INTO hand_players VALUES (9206056460146314565, 1798191108042, 'c6bd0db4598896f8caaf6864a6cc5d38');
INSERT INTO hand_players VALUES (9206056460146314565, 1798191108128, '6d2d8d58fa4cded70fd0c733fbd95adb');
INSERT INTO hand_players VALUES (5091077169228449956, 1798191108128, '6d2d8d58fa4cded70fd0c733fbd95adb');
CREATE INDEX hands_by_time ON hands (started_at);
CREATE INDEX hand_players_by_hand ON hand_players (hand_id);
CREATE TABLE table_maintenance (
    id      BIGINT PRIMARY KEY CHECK (id = 1),
    message TEXT NOT NULL,
    ends_at BIGINT
);
