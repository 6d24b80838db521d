// The routines of BLAS and LAPACK 3.12, and common extensions, whether or not mgpu has them.
// `second` counts only with its underscore, since programs use that word.
R"(
i[sdcz]amax i[sdcz]amaxsub i[sdcz]amin [sd]asum [sd]asumsub [sdcz]axpby [sdcz]axpy [sdcz]axpy_batch
[sdcz]axpy_batch_strided [sdcz]bbcsd sbdot [sd]bdsdc [sdcz]bdsqr [sd]bdsvdx sbgemm sbgemv shgemm
[sd]cabs1 [sd]cabs1sub scasum scasumsub zcgesv scnrm2 scnrm2sub [sdcz]copy zcposv scsum1 [sd]disna [sd]dot
[cz]dotc [cz]dotcsub [sd]dotsub [cz]dotu [cz]dotusub zdrot zdrscl zdscal sdsdot sdsdotsub second_
[sdcz]gbbrd [sdcz]gbcon [sdcz]gbequ [sdcz]gbequb [sdcz]gbmv [sdcz]gbrfs [sdcz]gbrfsx [sdcz]gbsv
[sdcz]gbsvx [sdcz]gbsvxx [sdcz]gbtf2 [sdcz]gbtrf [sdcz]gbtrs [sdcz]geadd [sdcz]gebak [sdcz]gebal
[sdcz]gebd2 [sdcz]gebrd [sdcz]gecon [sdcz]gedmd [sdcz]gedmdq [sdcz]geequ [sdcz]geequb [sdcz]gees
[sdcz]geesx [sdcz]geev [sdcz]geevx [sdcz]gegs [sdcz]gegv [sdcz]gehd2 [sdcz]gehrd [sdcz]gejsv
[sdcz]gelq [sdcz]gelq2 [sdcz]gelqf [sdcz]gelqs [sdcz]gelqt [sdcz]gelqt3 [sdcz]gels [sdcz]gelsd
[sdcz]gelss [sdcz]gelst [sdcz]gelsx [sdcz]gelsy [sdcz]gemlq [sdcz]gemlqt [sdcz]gemm [cz]gemm3m
[sdcz]gemm_batch [sdcz]gemm_batch_strided [sdcz]gemmt [sdcz]gemmtr [sdcz]gemqr [sdcz]gemqrt
[sdcz]gemv [sdcz]gemv_batch [sdcz]gemv_batch_strided [sdcz]geql2 [sdcz]geqlf [sdcz]geqp3
[sdcz]geqp3rk [sdcz]geqpf [sdcz]geqr [sdcz]geqr2 [sdcz]geqr2p [sdcz]geqrf [sdcz]geqrfp [sdcz]geqrs
[sdcz]geqrt [sdcz]geqrt2 [sdcz]geqrt3 [sd]ger [cz]gerc [sdcz]gerfs [sdcz]gerfsx [sdcz]gerq2
[sdcz]gerqf [cz]geru [sdcz]gesc2 [sdcz]gesdd [sdcz]gesv [sdcz]gesvd [sdcz]gesvdq [sdcz]gesvdx
[sdcz]gesvj [sdcz]gesvx [sdcz]gesvxx [sdcz]getc2 [sdcz]getf2 [sdcz]getrf [sdcz]getrf2
[sdcz]getrf_batch [sdcz]getrf_batch_strided [sdcz]getri [sdcz]getri_oop_batch_strided [sdcz]getrs
[sdcz]getrs_batch_strided [sdcz]getsls [sdcz]getsqrhrt [sdcz]ggbak [sdcz]ggbal [sdcz]gges
[sdcz]gges3 [sdcz]ggesx [sdcz]ggev [sdcz]ggev3 [sdcz]ggevx [sdcz]ggglm [sdcz]gghd3 [sdcz]gghrd
[sdcz]gglse [sdcz]ggqrf [sdcz]ggrqf [sdcz]ggsvd [sdcz]ggsvd3 [sdcz]ggsvp [sdcz]ggsvp3 [sdcz]gsvj0
[sdcz]gsvj1 [sdcz]gtcon [sdcz]gtrfs [sdcz]gtsv [sdcz]gtsvx [sdcz]gttrf [sdcz]gttrs [sdcz]gtts2
[cz]hb2st_kernels [cz]hbev [cz]hbev_2stage [cz]hbevd [cz]hbevd_2stage [cz]hbevx [cz]hbevx_2stage
[cz]hbgst [cz]hbgv [cz]hbgvd [cz]hbgvx [cz]hbmv [cz]hbtrd [cz]hecon [cz]hecon_3 [cz]hecon_rook
[cz]heequb [cz]heev [cz]heev_2stage [cz]heevd [cz]heevd_2stage [cz]heevr [cz]heevr_2stage [cz]heevx
[cz]heevx_2stage [cz]hegs2 [cz]hegst [cz]hegv [cz]hegv_2stage [cz]hegvd [cz]hegvx [cz]hemm [cz]hemv
[cz]her [cz]her2 [cz]her2k [cz]herfs [cz]herfsx [cz]herk [cz]hesv [cz]hesv_aa [cz]hesv_aa_2stage
[cz]hesv_rk [cz]hesv_rook [cz]hesvx [cz]hesvxx [cz]heswapr [cz]hetd2 [cz]hetf2 [cz]hetf2_rk
[cz]hetf2_rook [cz]hetrd [cz]hetrd_2stage [cz]hetrd_hb2st [cz]hetrd_he2hb [cz]hetrf [cz]hetrf_aa
[cz]hetrf_aa_2stage [cz]hetrf_rk [cz]hetrf_rook [cz]hetri [cz]hetri2 [cz]hetri2x [cz]hetri_3
[cz]hetri_3x [cz]hetri_rook [cz]hetrs [cz]hetrs2 [cz]hetrs_3 [cz]hetrs_aa [cz]hetrs_aa_2stage
[cz]hetrs_rook [cz]hfrk [sdcz]hgeqz chla_transtype [cz]hpcon [cz]hpev [cz]hpevd [cz]hpevx [cz]hpgst
[cz]hpgv [cz]hpgvd [cz]hpgvx [cz]hpmv [cz]hpr [cz]hpr2 [cz]hprfs [cz]hpsv [cz]hpsvx [cz]hptrd
[cz]hptrf [cz]hptri [cz]hptrs [sdcz]hsein [sdcz]hseqr ieeeck iladiag ilaenv ilaenv2stage ilaprec
ilatrans ilauplo ilaver [sdcz]imatcopy iparam2stage iparmq [sd]isnan [sd]labad [sdcz]labrd [cz]lacgv
[sdcz]lacn2 [sdcz]lacon [cz]lacp2 [sdcz]lacpy [cz]lacrm [cz]lacrt [sdcz]ladiv [sd]ladiv1 [sd]ladiv2
[sd]lae2 [sd]laebz [sdcz]laed0 [sd]laed1 [sd]laed2 [sd]laed3 [sd]laed4 [sd]laed5 [sd]laed6
[sdcz]laed7 [sdcz]laed8 [sd]laed9 [sd]laeda [sdcz]laein [cz]laesy [sdcz]laev2 [sd]laexc [sd]lag2
zlag2c slag2d dlag2s clag2z [sdcz]lagge [cz]laghe [sdcz]lags2 [sdcz]lagsy [sd]lagtf [sdcz]lagtm
[sd]lagts [sd]lagv2 [cz]lahef [cz]lahef_aa [cz]lahef_rk [cz]lahef_rook [sdcz]lahilb [sdcz]lahqr
[sdcz]lahr2 [sdcz]lahrd [sdcz]laic1 [sd]laisnan [sdcz]lakf2 [sd]laln2 [sdcz]lals0 [sdcz]lalsa
[sdcz]lalsd [sd]lamc3 [sd]lamch [sd]lamrg [sdcz]lamswlq [sdcz]lamtsqr [sd]laneg [sdcz]langb
[sdcz]lange [sdcz]langt [cz]lanhb [cz]lanhe [cz]lanhf [cz]lanhp [sdcz]lanhs [cz]lanht [sdcz]lansb
[sd]lansf [sdcz]lansp [sd]lanst [sdcz]lansy [sdcz]lantb [sdcz]lantp [sdcz]lantr [sd]lanv2
[sd]laorhr_col_getrfnp [sd]laorhr_col_getrfnp2 [sdcz]lapll [sdcz]lapmr [sdcz]lapmt [sd]lapy2
[sd]lapy3 [sdcz]laqgb [sdcz]laqge [cz]laqhb [cz]laqhe [cz]laqhp [sdcz]laqp2 [sdcz]laqp2rk
[sdcz]laqp3rk [sdcz]laqps [sdcz]laqr0 [sdcz]laqr1 [sdcz]laqr2 [sdcz]laqr3 [sdcz]laqr4 [sdcz]laqr5
[sdcz]laqsb [sdcz]laqsp [sdcz]laqsy [sd]laqtr [sdcz]laqz0 [sdcz]laqz1 [sdcz]laqz2 [sdcz]laqz3
[sd]laqz4 [sdcz]lar1v [sdcz]lar2v [sd]laran [cz]larcm [sdcz]larf [sdcz]larf1f [sdcz]larf1l
[sdcz]larfb [sdcz]larfb_gett [sdcz]larfg [sdcz]larfgp [sdcz]larft [sdcz]larfx [sdcz]larfy
[sdcz]large [sdcz]largv [sd]larmm [sdcz]larnd [sdcz]larnv [sdcz]laror [sdcz]larot [sd]larra
[sd]larrb [sd]larrc [sd]larrd [sd]larre [sd]larrf [sd]larrj [sd]larrk [sd]larrr [sdcz]larrv
[sdcz]lartg [sd]lartgp [sd]lartgs [sdcz]lartv [sd]laruv [sdcz]larz [sdcz]larzb [sdcz]larzt [sd]las2
[sdcz]lascl [sd]lasd0 [sd]lasd1 [sd]lasd2 [sd]lasd3 [sd]lasd4 [sd]lasd5 [sd]lasd6 [sd]lasd7
[sd]lasd8 [sd]lasda [sd]lasdq [sd]lasdt [sdcz]laset [sd]lasq1 [sd]lasq2 [sd]lasq3 [sd]lasq4
[sd]lasq5 [sd]lasq6 [sdcz]lasr [sd]lasrt [sdcz]lassq [sd]lasv2 [sdcz]laswlq [sdcz]laswp [sd]lasy2
[sdcz]lasyf [sdcz]lasyf_aa [sdcz]lasyf_rk [sdcz]lasyf_rook zlat2c dlat2s [sdcz]latbs [sdcz]latdf
[sdcz]latm1 [sdcz]latm2 [sdcz]latm3 [sdcz]latm5 [sdcz]latm6 [sd]latm7 [sdcz]latme [sdcz]latmr
[sdcz]latms [sdcz]latmt [sdcz]latps [sdcz]latrd [sdcz]latrs [sdcz]latrs3 [sdcz]latrz [sdcz]latsqr
[sdcz]latzm [cz]launhr_col_getrfnp [cz]launhr_col_getrfnp2 [sdcz]lauu2 [sdcz]lauum ila[sdcz]lc
ila[sdcz]lr lsame lsamen i[cz]max1 [sd]nrm2 [sd]nrm2sub [sdcz]omatadd [sdcz]omatcopy [sdcz]omatcopy2
[sd]opgtr [sd]opmtr [sd]orbdb [sd]orbdb1 [sd]orbdb2 [sd]orbdb3 [sd]orbdb4 [sd]orbdb5 [sd]orbdb6
[sd]orcsd [sd]orcsd2by1 [sd]org2l [sd]org2r [sd]orgbr [sd]orghr [sd]orgl2 [sd]orglq [sd]orgql
[sd]orgqr [sd]orgr2 [sd]orgrq [sd]orgtr [sd]orgtsqr [sd]orgtsqr_row [sd]orhr_col [sd]orm22 [sd]orm2l
[sd]orm2r [sd]ormbr [sd]ormhr [sd]orml2 [sd]ormlq [sd]ormql [sd]ormqr [sd]ormr2 [sd]ormr3 [sd]ormrq
[sd]ormrz [sd]ormtr [sdcz]pbcon [sdcz]pbequ [sdcz]pbrfs [sdcz]pbstf [sdcz]pbsv [sdcz]pbsvx
[sdcz]pbtf2 [sdcz]pbtrf [sdcz]pbtrs [sdcz]pftrf [sdcz]pftri [sdcz]pftrs [sdcz]pocon [sdcz]poequ
[sdcz]poequb [sdcz]porfs [sdcz]porfsx [sdcz]posv [sdcz]posvx [sdcz]posvxx [sdcz]potf2 [sdcz]potrf
[sdcz]potrf2 [sdcz]potri [sdcz]potrs [sdcz]ppcon [sdcz]ppequ [sdcz]pprfs [sdcz]ppsv [sdcz]ppsvx
[sdcz]pptrf [sdcz]pptri [sdcz]pptrs [sdcz]pstf2 [sdcz]pstrf [sdcz]ptcon [sdcz]pteqr [sdcz]ptrfs
[sdcz]ptsv [sdcz]ptsvx [sdcz]pttrf [sdcz]pttrs [sdcz]ptts2 [sdcz]rot [sdcz]rotg [sd]rotm [sd]rotmg
[sd]roundup_lwork [sdcz]rscl [sd]sb2st_kernels [sd]sbev [sd]sbev_2stage [sd]sbevd [sd]sbevd_2stage
[sd]sbevx [sd]sbevx_2stage [sd]sbgst [sd]sbgv [sd]sbgvd [sd]sbgvx [sd]sbmv [sd]sbtrd [sdcz]scal
dsdot dsdotsub dsecnd [sd]sfrk dsgesv [sdcz]spcon [sd]spev [sd]spevd [sd]spevx [sd]spgst [sd]spgv
[sd]spgvd [sd]spgvx [sdcz]spmv dsposv [sdcz]spr [sd]spr2 [sdcz]sprfs [sdcz]spsv [sdcz]spsvx
[sd]sptrd [sdcz]sptrf [sdcz]sptri [sdcz]sptrs csrot csrscl csscal [sd]stebz [sdcz]stedc [sdcz]stegr
[sdcz]stein [sdcz]stemr [sdcz]steqr [sd]sterf [sd]stev [sd]stevd [sd]stevr [sd]stevx [sdcz]swap
[sdcz]sycon [sdcz]sycon_3 [sdcz]sycon_rook [sdcz]syconv [sdcz]syconvf [sdcz]syconvf_rook
[sdcz]syequb [sd]syev [sd]syev_2stage [sd]syevd [sd]syevd_2stage [sd]syevr [sd]syevr_2stage
[sd]syevx [sd]syevx_2stage [sd]sygs2 [sd]sygst [sd]sygv [sd]sygv_2stage [sd]sygvd [sd]sygvx
[sdcz]symm [sdcz]symv [sdcz]syr [sd]syr2 [sdcz]syr2k [sdcz]syrfs [sdcz]syrfsx [sdcz]syrk [sdcz]sysv
[sdcz]sysv_aa [sdcz]sysv_aa_2stage [sdcz]sysv_rk [sdcz]sysv_rook [sdcz]sysvx [sdcz]sysvxx
[sdcz]syswapr [sd]sytd2 [sdcz]sytf2 [sdcz]sytf2_rk [sdcz]sytf2_rook [sd]sytrd [sd]sytrd_2stage
[sd]sytrd_sb2st [sd]sytrd_sy2sb [sdcz]sytrf [sdcz]sytrf_aa [sdcz]sytrf_aa_2stage [sdcz]sytrf_rk
[sdcz]sytrf_rook [sdcz]sytri [sdcz]sytri2 [sdcz]sytri2x [sdcz]sytri_3 [sdcz]sytri_3x
[sdcz]sytri_rook [sdcz]sytrs [sdcz]sytrs2 [sdcz]sytrs_3 [sdcz]sytrs_aa [sdcz]sytrs_aa_2stage
[sdcz]sytrs_rook [sdcz]tbcon [sdcz]tbmv [sdcz]tbrfs [sdcz]tbsv [sdcz]tbtrs [sdcz]tfsm [sdcz]tftri
[sdcz]tfttp [sdcz]tfttr [sdcz]tgevc [sdcz]tgex2 [sdcz]tgexc [sdcz]tgsen [sdcz]tgsja [sdcz]tgsna
[sdcz]tgsy2 [sdcz]tgsyl [sdcz]tpcon [sdcz]tplqt [sdcz]tplqt2 [sdcz]tpmlqt [sdcz]tpmqrt [sdcz]tpmv
[sdcz]tpqrt [sdcz]tpqrt2 [sdcz]tprfb [sdcz]tprfs [sdcz]tpsv [sdcz]tptri [sdcz]tptrs [sdcz]tpttf
[sdcz]tpttr [sdcz]trcon [sdcz]trevc [sdcz]trevc3 [sdcz]trexc [sdcz]trmm [sdcz]trmv [sdcz]trrfs
[sdcz]trsen [sdcz]trsm [sdcz]trsm_batch [sdcz]trsm_batch_strided [sdcz]trsna [sdcz]trsv [sdcz]trsyl
[sdcz]trsyl3 [sdcz]trti2 [sdcz]trtri [sdcz]trtrs [sdcz]trttf [sdcz]trttp [sdcz]tzrqf [sdcz]tzrzf
[cz]unbdb [cz]unbdb1 [cz]unbdb2 [cz]unbdb3 [cz]unbdb4 [cz]unbdb5 [cz]unbdb6 [cz]uncsd [cz]uncsd2by1
[cz]ung2l [cz]ung2r [cz]ungbr [cz]unghr [cz]ungl2 [cz]unglq [cz]ungql [cz]ungqr [cz]ungr2 [cz]ungrq
[cz]ungtr [cz]ungtsqr [cz]ungtsqr_row [cz]unhr_col [cz]unm22 [cz]unm2l [cz]unm2r [cz]unmbr [cz]unmhr
[cz]unml2 [cz]unmlq [cz]unmql [cz]unmqr [cz]unmr2 [cz]unmr3 [cz]unmrq [cz]unmrz [cz]unmtr [cz]upgtr
[cz]upmtr xerbla xerbla_array dzasum dzasumsub dznrm2 dznrm2sub dzsum1
)"
