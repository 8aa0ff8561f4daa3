// A model-written lexicon. Within a domain, each Japanese word has one English word and the reverse.

export type Term = readonly [japanese: string, english: string];

export const DOMAINS = ['office', 'travel'] as const;
export type Domain = (typeof DOMAINS)[number];

export const SUBJECTS = [
  ['私', 'I'],
  ['あなた', 'you'],
  ['彼', 'he'],
  ['彼女', 'she'],
  ['私たち', 'we'],
  ['彼ら', 'they'],
] as const;
export type Subject = (typeof SUBJECTS)[number][1];

export type ObjectKind = 'paper' | 'thing' | 'plan';
export type NounKind = ObjectKind | 'person' | 'place';

/** Reads `'紙 paper, 本 book'`. */
const terms = (list: string): Term[] => list.split(', ').map((entry) => entry.split(' ') as [string, string]);

/** The first noun or two of each kind is in both domains, with a different English word in each. */
export const NOUNS: Record<Domain, Record<NounKind, Term[]>> = {
  office: {
    paper: terms('請求書 invoice, 予定表 schedule, 報告書 report, 契約書 contract, 提案書 proposal'),
    thing: terms('荷物 parcel, パソコン computer, 椅子 chair, 封筒 envelope, 電卓 calculator'),
    plan: terms('予約 appointment, 会議 meeting, 注文 order, 面接 interview'),
    person: terms('客 client, 上司 boss, 同僚 colleague, 弁護士 lawyer'),
    place: terms('売店 kiosk, 事務所 office, 工場 factory, 銀行 bank'),
  },
  travel: {
    paper: terms('請求書 bill, 予定表 itinerary, 地図 map, 案内書 guidebook, メニュー menu'),
    thing: terms('荷物 luggage, カメラ camera, 傘 umbrella, 切符 ticket, 帽子 hat'),
    plan: terms('予約 reservation, ツアー tour, 旅行 trip, フライト flight'),
    person: terms('客 guest, 運転手 driver, ガイド guide, 観光客 tourist'),
    place: terms('売店 shop, 空港 airport, ホテル hotel, 駅 station'),
  },
};

export const ADJECTIVES: Record<ObjectKind, Term[]> = {
  paper: terms('新しい new, 古い old, 詳しい detailed, 正しい correct'),
  thing: terms('新しい new, 古い old, 大きい big, 小さい small, 高い expensive'),
  plan: terms('新しい new, 大切な important'),
};

export const TIMES = {
  past: terms('昨日 yesterday, 今日 today, さっき earlier, 最近 recently'),
  future: terms('明日 tomorrow, 今日 today, 今夜 tonight, もうすぐ soon'),
};

export interface Verb {
  /** The dictionary form, or for a する verb its noun. */
  japanese: string;
  conjugation: 'godan' | 'ichidan' | 'suru';
  english: string;
  englishPast: string;
  objects: readonly ObjectKind[];
  /** Whether a person in its clause receives the object (に, to) or is company (と, with). */
  hasRecipient: boolean;
}

function verb(forms: string, conjugation: Verb['conjugation'], objects: ObjectKind[], hasRecipient = false): Verb {
  const [japanese, english, englishPast] = forms.split(' ');
  return { japanese, conjugation, english, englishPast, objects, hasRecipient };
}

export const VERBS: Verb[] = [
  verb('読む read read', 'godan', ['paper']),
  verb('作る make made', 'godan', ['paper']),
  verb('印刷 print printed', 'suru', ['paper']),
  verb('送る send sent', 'godan', ['paper', 'thing'], true),
  verb('見せる show showed', 'ichidan', ['paper', 'thing'], true),
  verb('返す return returned', 'godan', ['paper', 'thing'], true),
  verb('見つける find found', 'ichidan', ['paper', 'thing']),
  verb('受け取る receive received', 'godan', ['paper', 'thing']),
  verb('運ぶ carry carried', 'godan', ['thing']),
  verb('調べる inspect inspected', 'ichidan', ['thing']),
  verb('確認 check checked', 'suru', ['paper', 'plan']),
  verb('変更 change changed', 'suru', ['paper', 'plan']),
  verb('キャンセル cancel cancelled', 'suru', ['plan']),
];
