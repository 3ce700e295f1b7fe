// The words that every comparison passes over, or reads as one. They are of the languages and of the trade at large.

/** Grammar, courtesy and hesitation. Negation is read apart, in relation/stance.ts. */
export const STOP_WORDS = `a about above actually after again against ah all already also always am an and another any anything are
aren as at back be because been before being both btw but by can cannot could couldn d did didn do does doesn doing don done dont
during e each eg either else etc even ever every for from g get gets getting go goes going gonna got had has hasn have haven
having he her here hey him his hm hmm how however i ie if im in instead into is isn it its itself just let lets like ll m made make makes
making may maybe me might more most much must my need needed needs never no nope nor not now of off oh ok okay on once one ones only
onto or other others our out over per please pls probably quite rather re really s same she should shouldn so some something sorry
still such sure t than thank thanks that thats the their them then there these they thing things think this those though through
to told too under unless until up upon us use used uses using ve very via want wanted wants was wasn way we well were what whats when
whenever where whether which while who why will with within without won would wouldn yeah yep yes yet you your yourself
el la los las de del en un una y que con por para se es cada siempre usa usar le les des du et une pour avec toujours utilise
utiliser der die das den dem und mit für im zu ein eine immer alle bitte verwende verwenden benutze nutze o os em sempre il di
а бы в во вот все всегда да для же за и из или к как мне мы на не нет но ну о от по пожалуйста при с со так то ты у уже что это
используй использовать
的 了 吗 呢 吧 啊 呀 哦 嗯 是 在 和 与 或 也 都 就 还 再 又 把 被 给 对 从 到 用 有 个 这 那 我 你 他 它 们 请 帮 要 会 能 不 别 勿 没 先 里 时 下 上 中
我们 你们 我的 你的 这个 那个 这些 那些 这里 这样 一个 一下 一些 什么 怎么 为什么 可以 需要 应该 然后 现在 已经 还是 但是 如果 因为 所以 没有 不要 不是 就是
而不是 使用 始终 总是 一律 必须 所有 每次 之前 之后 禁止 避免 帮我 麻烦 好的 谢谢 进行 是否 时候 适用 适用于`;

/** Terms that any request or lesson may hold. They are stemmed already, which spares every prompt hook that work. */
export const EVERYDAY_TERMS = `add ahead appli avoid call case chang check code codebas command continu creat current
differ ensur error exampl file find first fix follow give good great help implement issu keep know last left look mean move new
next part prefer problem proceed project put question read repo repositori right rule run say see seem set show start step take task tell
time tool tri two understand updat user work write
代码 文件 问题 修改 修复 继续 看看 看 做 改 用户 项目 功能 添加 运行 检查 执行 实现`;

/** Each line is read as its first word. */
export const SYNONYMS = `add adding added
change edit modify alter touch
delete remove removal erase
ask confirm confirmation permission approve approval consent
reply answer respond response
short concise brief briefly terse succinct shorter
long verbose lengthy
create open
check verify validate
start begin launch
store save persist
fix repair resolve
fail failure
dependency dep deps
database db
folder directory dir
doc docs documentation document
config configuration configure
env environment
prod production
generate regenerate codegen
build rebuild
lint linter
format formatter fmt
summary recap summarize summarise
main master trunk
typescript ts
javascript js
postgres postgresql
kubernetes k8s
pr prs mr`;

export const PHRASES: [RegExp, string][] = [
  [/\b(?:pull|merge)[ -]requests?\b/g, 'pr'],
  [/\b(camel|snake|kebab|pascal|upper|lower|title|sentence)[ _-]case\b/g, '$1case'],
  [/制表符|タブ/g, ' tab '],
  [/空格|スペース/g, ' space '],
];

/** Thanks, greetings and go-aheads. A message of nothing else teaches nothing. */
export const COURTESIES = `y yes yeah yep yup ok okay k sure go ahead on for it do that continue proceed carry keep going next please
pls thanks thank you thx ty cheers much very so lot a many great good nice cool perfect awesome excellent brilliant lgtm looks sounds
done well work works job hi hello hey morning bye exit try again retry resume
ja danke dankeschön schön sehr vielen dank gut super perfekt weiter mach bitte hallo guten morgen passt alles klar genau
oui merci beaucoup bien parfait très vas continuer continuez bonjour d accord
sí si gracias muchas muchísimas muy vale perfecto genial sigue continúa continua adelante dale hola por favor buen trabajo de acuerdo
sim obrigado obrigada muito valeu ótimo perfeito pode continuar prossiga olá bom boa
sì grazie mille perfetto ottimo va bene vai avanti procedi ciao
bedankt dankjewel je wel prima ga door verder tack så mycket takk tak mange fortsätt kiitos paljon jatka
dziękuję dzięki bardzo dobrze dalej kontynuuj děkuji díky moc köszönöm szépen mulțumesc mult teşekkürler teşekkür ederim çok tamam devam et evet
terima kasih banyak lanjut lanjutkan cảm cám ơn bạn nhiều tiếp tục ευχαριστώ πολύ
да спасибо большое отлично хорошо продолжай продолжи давай дальше привет ок дякую дуже так добре продовжуй
شكرا جزيلا نعم تابع תודה רבה כן धन्यवाद बहुत शुक्रिया ขอบคุณ ครับ ค่ะ มาก
好 好的 是 是的 对 行 可以 了 吧 的 请 你 继续 谢谢 多谢 感谢 非常 很好 不错 辛苦 完美 没问题 你好
はい 続けて ください お願いします どうも ありがとう ございます ございました 了解 です お疲れ様 でした
네 응 감사합니다 고마워 고마워요 고맙습니다 정말 좋아요 좋아 계속 계속해 진행해 해줘 주세요`;
