"""Model-written pairs of names that are the same, and pairs that are not."""

import numpy as np


def pairs(text):
    return [tuple(pair.split(" | ")) for pair in text.strip().splitlines()]


def invented(size, seed):
    """Make up names of two words from a few syllables, so that many are alike."""
    syllables = [consonant + vowel for consonant in "bdklmrst" for vowel in "aio"]
    drawn = np.random.default_rng(seed).choice(syllables, (size, 5))
    return ["{}{} {}{}{}".format(*row).title() for row in drawn]


SAME = pairs("""
acme corp | Acme Corp
acme corp | Acme Corporation
Acme | ACME, Inc.
Acme Co., Ltd. | Acme Company Limited
Nestlé S.A. | NESTLE SA
Telefónica, S.A. | Telefonica
Procter & Gamble Co. | The Procter and Gamble Company
ПАО «Газпром» | Gazprom PJSC
ООО Ромашка | Romashka LLC
腾讯控股有限公司 | 腾讯控股
Wal-Mart Stores | Walmart Stores Inc
McDonald's | McDonalds Corp
J.P. Morgan Chase & Co. | JPMorgan Chase
Johnson &amp; Johnson | Johnson & Johnson
Van Gogh | Vincent van Gogh
al-Sisi | Abdel Fattah el-Sisi
Al Jazeera | الجزيرة
Le Pen | Marine Le Pen
Wang Bin | 王斌
AT&T Inc. | AT & T
3M Company | 3M
U.N.H.C.R. | UNHCR
I.B.M. Corp. | ibm
НАТО | NATO
Univ. of Oxford | Oxford University
Intl Business Machines | International Business Machines Corp
Deutsche Bank AG | Дойче Банк
MERKEL, ANGELA | Angela Merkel
Merkel Angela | angela merkel
A. Merkel | Angela Merkel
Merkel, A. | Angela Merkel
А. Меркель | Angela Merkel
Merkel | Angela Merkel
Меркель | Angela Merkel
Dr. Angela Merkel | Angela Dorothea Merkel
Angela Merkle | Angela Merkel
Ангелы Меркель | Angela Merkel
Angeli Merkel | Angela Merkel
Άνγκελα Μέρκελ | Angela Merkel
أنجيلا ميركل | Angela Merkel
אנגלה מרקל | Angela Merkel
앙겔라 메르켈 | Angela Merkel
アンゲラ・メルケル | Angela Merkel
एंजेला मर्केल | Angela Merkel
أنجيلا ميركل | Ангела Меркель
J.R.R. Tolkien | John Ronald Reuel Tolkien
JRR Tolkien | Tolkien, J. R. R.
J.R.R. Tolkien | John Tolkien
Smith JA | John Adam Smith
John F. Kennedy | John Kennedy
Дж. Байден | Joe Biden
Donalda Trumpa | Donald Trump
Дональдом Трампом | Donald Trump
Trumpovi | Trump
Erdoğan'ın | Recep Tayyip Erdogan
Obama's | Barack Obama
Путин Владимир Владимирович | Vladimir Putin
Wladimir Putin | Vladimir Poutine
Michail Gorbatschow | Mikhail Gorbachev
Volodymyr Zelenskyy | Володимир Зеленський
Mohammed Ali | Muhammad Ali
Abdul Rahman | Abdulrahman
محمد بن سلمان | Mohammed bin Salman
بشار الأسد | Bashar al-Assad
Thomas Müller | Thomas Mueller
Jon Smith | John Smith
Sean O'Brien | Sean O Brien
Beethoven, Ludwig van | Ludwig van Beethoven
Martin Luther King, Jr. | Martin Luther King
习近平 | Xi Jinping
习近平 | Jinping Xi
習近平 | 习近平
김정은 | Kim Jong-un
नरेंद्र मोदी | Narendra Modi
Henry VIII | HENRY VIII
Germany | Deutschland
德国 | ألمانيا
Германии | Germany
usa | United States
The Netherlands | Pays-Bas
St. Petersburg | Saint Petersburg
München | MUNICH
United States of America | USA
Korea, Republic of | South Korea
Iran (Islamic Republic of) | Иран
Korea (the Democratic People's Republic of) | North Korea
Kingdom of Spain | España
Bill Clinton | William Clinton
Chris Evans | EVANS, CHRISTOPHER
Саша Петров | Александр Петров
이명박 | Lee Myung-bak
Jae-in Moon | 문재인
Smith Jr., John | Smith, John, Jr.
Henry VIII | Henry the 8th
1st National Bank | First National Bank
Acme Fund II LP | Acme Fund 2
Coca-Cola Company (The) | Coca Cola Co
UCLA | University of California, Los Angeles
Capital One | CapitalOne
Disney | The Walt Disney Company
NATO | North Atlantic Treaty Organization
u.n.d.p. | United Nations Development Programme
""")

DIFFERENT = pairs("""
Angela Merkel | Andrea Merkel
Angela Merkel | Max Merkel
Ангела Меркель | Petra Merkel
A. Merkel | B. Merkel
B. Merkel | Angela Merkel
Б. Меркель | Angela Merkel
J.R.R. Tolkien | C.J.R. Tolkien
J. A. Smith | A. J. Smith
John A. Smith | John B. Smith
John Smith | Jane Smith
John Smith | Joan Smith
Mark Jones | Mary Jones
Tim Cook | Tom Cook
Eric Schmidt | Erin Schmidt
Mario Rossi | Maria Rossi
Мария Росси | Mario Rossi
Daniel Craig | Daniela Craig
Alexander Hamilton | Alexandra Hamilton
Christian Weber | Christine Weber
Michael Williams | Michelle Williams
Bill Clinton | Hillary Clinton
Иван Петров | Igor Petrov
محمد علي | Ahmed Ali
Kim Jong-un | Kim Jong-il
김정일 | Kim Jong-un
Li Wei | Li Wen
张伟 | 张维
John | John Smith
J. | John Smith
A. M. | Angela Merkel
Mr Smith | Mrs Smith
John Smith Jr. | John Smith Sr.
Henry VII | Henry VIII
George V | George VI
Apollo 11 | Apollo 13
Apollo 11 | Apollo
Boeing 737 | Boeing 747
Growth Fund 2019 LP | Growth Fund 2018 LP
Iran | Iraq
Иран | Iraq
Austria | Australia
Niger | Nigeria
Slovakia | Slovenia
North Korea | South Korea
Sudan | South Sudan
Virginia | West Virginia
York | New York
Bank of Ireland | Bank of Iceland
Bank of Austria | Bank of Australia
Bank | Deutsche Bank
Telekom Austria | Austria
General Motors | General Electric
Acme Corp | Apex Corp
Acme Inc | Inc
ABC Ltd | ABD Ltd
BBC | NBC
BBC | BBC 2
CIA | KIA
U.N.H.C.R. | U.N.H.R.C.
Republic of Korea | Democratic People's Republic of Korea
Republic of China | China
Republic of the Congo | Democratic Republic of the Congo
Christopher Evans | Christine Evans
Bill Gates | William Yates
Acme II Partners | Acme III Partners
John Smith II | John Smith III
First National Bank | Second National Bank
김민수 | 김민서
Tesla Inc | Nikola Tesla
Wilson Ltd | Mary Wilson
Al Gore | Tipper Gore
Van Morrison | Jim Morrison
Minh Do | Nguyen Minh
Bin Wang | Wei Wang
Anna | Ana Nunes Neto Alves
University of Michigan | Michigan State University
""")
