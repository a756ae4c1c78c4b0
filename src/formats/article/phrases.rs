//! The wording of walls and notices, in lower case. It backs up the evidence of a page's structure,
//! which holds in languages that are not listed here.

#[rustfmt::skip]
pub(super) const CHALLENGE_TITLES: &[&str] = &[
    "just a moment", "attention required", "access denied", "access to this page has been denied",
    "are you a robot", "pardon our interruption", "security check", "403 forbidden", "request rejected",
    "human verification", "bot verification", "before you continue", "verifying", "captcha",
    "einen moment", "un instant", "un momento", "zugriff verweigert", "accès refusé", "acceso denegado",
    "accesso negato", "acesso negado", "доступ запрещ", "sicherheitsüberprüfung", "安全验证", "アクセスが拒否",
];
#[rustfmt::skip]
pub(super) const CHALLENGES: &[&str] = &[
    "verify you are human", "verify you are a human", "verify that you are human",
    "verifying you are human", "checking your browser", "checking if the site connection is secure",
    "you're not a robot", "you are not a robot", "are you a robot", "unusual traffic from your",
    "complete the captcha", "complete the security check", "press & hold", "you have been blocked",
    "you don't have permission to access", "enable javascript and cookies to continue",
    "incapsula incident", "disable any ad blocker", "not available in your region",
    "unavailable in your location", "sie ein mensch sind", "kein roboter", "vous êtes humain",
    "vous êtes un humain", "pas un robot", "eres humano", "eres un ser humano", "no eres un robot",
    "non sei un robot", "você é humano", "não é um robô", "geen robot", "вы не робот", "人間であることを確認",
    "ロボットではない", "人机验证", "您是真人", "로봇이 아닙",
];
#[rustfmt::skip]
pub(super) const CONSENT_WORDS: &[&str] = &[
    "cookies", "consent", "accept all", "reject all", "privacy settings", "our partners",
    "personalised", "personalized", "privacy policy", "cookie policy", "datenschutz", "zustimm",
    "einwillig", "akzeptier", "accepter", "partenaires", "aceptar", "privacidad", "accetta",
    "toestemming",
];
#[rustfmt::skip]
const FIRST_PERSON: &[&str] = &[
    "we use", "we and our", "our partners", "uses cookies", "your consent", "you agree", "accept all",
    "wir ", "nous ", "utilizamos", "usamos", "utilizziamo", "wij ",
];
#[rustfmt::skip]
pub(super) const PAYWALLS: &[&str] = &[
    "subscribe to continue", "subscribe to read", "subscribe now to", "to continue reading",
    "already a subscriber", "subscribers only", "for subscribers", "sign in to read", "log in to read",
    "register to read", "unlock this article", "réservé aux abonnés", "réservée aux abonnés",
    "para suscriptores", "para assinantes", "jetzt abonnieren", "nur für abonnenten", "weiterlesen mit",
    "sie sind bereits abonnent", "déjà abonné", "pour lire la suite", "para seguir leyendo",
    "ya eres suscriptor", "riservato agli abbonati", "per continuare a leggere", "para continuar lendo",
    "alleen voor abonnees", "только для подписчиков", "有料会員限定", "会員限定記事", "有料記事", "订阅后继续阅读", "付费阅读",
    "유료 회원",
];
#[rustfmt::skip]
pub(super) const SCRIPT_NOTICES: &[&str] = &[
    "enable javascript", "javascript is required", "javascript is disabled", "requires javascript",
    "turn on javascript", "javascript enabled", "javascript aktivieren", "aktivieren sie javascript",
    "activer javascript", "activez javascript", "activa javascript", "javascriptを有効", "启用javascript",
    "включите javascript",
];
#[rustfmt::skip]
pub(super) const MISSING_TITLES: &[&str] = &[
    "not found", "page unavailable", "no longer available", "page doesn't exist",
    "page does not exist", "can't find that page", "nicht gefunden", "nicht mehr verfügbar",
    "introuvable", "non trouvée", "n'existe p", "no encontrada", "non trovata", "não encontrada",
    "niet gevonden", "nie znaleziono", "hittades inte", "ikke funnet", "ikke fundet", "ei löytynyt",
    "nenalezena", "bulunamadı", "не найдена", "не знайдено", "見つかりません", "页面不存在", "未找到", "找不到", "찾을 수 없",
    "غير موجودة",
];

/// Most languages borrow the English word.
#[rustfmt::skip]
const COOKIE_WORDS: &[&str] = &[
    "cookie", "куки", "çerez", "eväste", "ciastecz", "sütik", "kakor", "informasjonskapsl", "kolačić",
    "slapuk", "küpsis", "クッキー", "쿠키", "คุกกี้", "تعريف الارتباط", "कुकी",
];

pub(super) fn count(text: &str, phrases: &[&str]) -> usize {
    phrases
        .iter()
        .filter(|phrase| text.contains(*phrase))
        .count()
}

pub(super) fn lower(text: &str) -> String {
    text.to_lowercase().replace('’', "'")
}

pub(super) fn mentions_cookies(text: &str) -> bool {
    count(&text.to_lowercase(), COOKIE_WORDS) > 0
}

/// A notice speaks to the reader about cookies; an article about cookies does not.
pub(super) fn is_consent_notice(line: &str) -> bool {
    line.contains("ookie") && {
        let line = lower(line);
        count(&line, FIRST_PERSON) > 0 && count(&line, CONSENT_WORDS) > 0 && !line.contains(" said")
    }
}
